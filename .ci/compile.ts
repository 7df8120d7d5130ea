// deno task compile [--arm64]: compiles the bundle to dist/dure.exe.

import { RUNTIME_FLAGS } from "../cli/roles/own_command.ts";

const unknown = Deno.args.find((arg) => arg !== "--arm64");
if (unknown !== undefined) {
  console.error(`Unknown argument ${unknown}\nUsage: deno task compile [--arm64]`);
  Deno.exit(2);
}

const { code } = await new Deno.Command(Deno.execPath(), {
  args: [
    "compile",
    ...RUNTIME_FLAGS,
    "--no-config",
    "--no-check",
    // The cache is a file in the temp folder, which an unelevated program could rewrite for an
    // elevated dure to run.
    "--no-code-cache",
    `--target=${Deno.args.includes("--arm64") ? "aarch64" : "x86_64"}-pc-windows-msvc`,
    "--output=dist/dure.exe",
    "dist/dure.js",
  ],
}).spawn().status;
Deno.exit(code);
