/** The console probe as a program of its own, for when dure runs from source. */
import { probeStatus } from "./probe.ts";

Deno.exit(await probeStatus(Deno.args.slice(1)));
