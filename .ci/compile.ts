// deno task compile [--arm64]: compiles the bundle and the console host to dist/dure.exe.
// deno task compile --client: on Linux or macOS, compiles the bundle to dist/dure, for that system.

import { RUN_SSH_FLAG } from "../cli/remote/unix_child.ts";
import { RUNTIME_FLAGS } from "../cli/roles/own_command.ts";
import { runDeno } from "./run_deno.ts";

function forWindows(processor: string, target: string): string[] {
  return [
    `--include=dist/conpty/${processor}`,
    `--target=${target}-pc-windows-msvc`,
    "--output=dist/dure.exe",
  ];
}

const flags = new Map([
  ["", forWindows("x64", "x86_64")],
  ["--arm64", forWindows("arm64", "aarch64")],
  ["--client", Deno.build.os === "windows" ? undefined : [RUN_SSH_FLAG, "--output=dist/dure"]],
]).get(Deno.args.join(" "));
if (!flags) {
  console.error("Usage: deno task compile [--arm64], or on Linux and macOS: --client");
  Deno.exit(2);
}

await runDeno(
  "compile",
  ...RUNTIME_FLAGS,
  "--no-config",
  "--no-check",
  // The cache is a file in the temp folder, which an unelevated program could rewrite for an
  // elevated dure to run.
  "--no-code-cache",
  "--include=dist/modules.js",
  ...flags,
  "dist/dure.js",
);
