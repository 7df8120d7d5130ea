import { windowsTest } from "../support/dure.ts";
import { launchContract } from "../support/launch_contract.ts";

launchContract(windowsTest);
