/** The supervisor as a program of its own, for when dure runs from source. */
import { runSupervisor } from "./supervisor.ts";

await runSupervisor(Deno.args.slice(1));
Deno.exit();
