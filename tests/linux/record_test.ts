import { PosixPtyBinding } from "../../ffi/linux/pseudoconsole.ts";
import { linuxTest } from "../support/linux.ts";
import { recordContract } from "../support/record_contract.ts";

recordContract(linuxTest, new PosixPtyBinding());
