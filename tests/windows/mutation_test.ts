import { windowsTest } from "../support/dure.ts";
import { needing } from "../support/host_features.ts";
import { mutationContract } from "../support/mutation_contract.ts";

const isOnSystemHost = Deno.env.get("DURE_CONSOLE_HOST") === "system";
mutationContract(isOnSystemHost ? needing("text that is erased at once") : windowsTest);
