import { linuxTest } from "../support/linux.ts";
import { launchContract } from "../support/launch_contract.ts";

launchContract(linuxTest);
