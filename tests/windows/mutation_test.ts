import { windowsTest } from "../support/dure.ts";
import { mutationContract } from "../support/mutation_contract.ts";

mutationContract(windowsTest);
