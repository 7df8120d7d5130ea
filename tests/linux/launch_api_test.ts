import { launchContract } from "../support/launch_contract.ts";
import { linuxTest } from "../support/linux.ts";

launchContract(linuxTest);
