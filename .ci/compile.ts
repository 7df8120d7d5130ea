// deno task compile [--arm64]: compiles the bundle and the console host to dist/dure.exe.

import { RUNTIME_FLAGS } from "../cli/roles/own_command.ts";
import { runDeno } from "./run_deno.ts";

const unknown = Deno.args.find((arg) => arg !== "--arm64");
if (unknown !== undefined) {
  console.error(`Unknown argument ${unknown}\nUsage: deno task compile [--arm64]`);
  Deno.exit(2);
}
const [processor, target] = Deno.args.length > 0 ? ["arm64", "aarch64"] : ["x64", "x86_64"];

await runDeno(
  "compile",
  ...RUNTIME_FLAGS,
  "--no-config",
  "--no-check",
  // The cache is a file in the temp folder, which an unelevated program could rewrite for an
  // elevated dure to run.
  "--no-code-cache",
  `--include=dist/conpty/${processor}`,
  `--target=${target}-pc-windows-msvc`,
  "--output=dist/dure.exe",
  "dist/dure.js",
);
