import { linuxTest } from "../support/linux.ts";
import { mutationContract } from "../support/mutation_contract.ts";

mutationContract(linuxTest);
