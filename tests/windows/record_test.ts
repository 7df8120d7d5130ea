import { windowsTest } from "../support/dure.ts";
import { recordContract } from "../support/record_contract.ts";

recordContract(windowsTest);
