/** The size probe as a program of its own, for when dure runs from source. */
import { probeStatus } from "./probe.ts";

Deno.exit(probeStatus());
