// deno task bundle [FLAG…]: writes dist/dure.js, and beside it the chunks that each command loads.

import { runDeno } from "./run_deno.ts";

/** A session that runs from an earlier bundle may still load one of its chunks. */
const KEEP_CHUNKS_MS = 7 * 24 * 3_600_000;

Deno.mkdirSync("dist", { recursive: true });
// Built aside and renamed, the entry last, so that a dure that starts meanwhile finds all it needs.
const staging = Deno.makeTempDirSync({ dir: "dist" });
addEventListener("unload", () => Deno.removeSync(staging, { recursive: true }));
const bundle = (...args: string[]) =>
  runDeno("bundle", "--quiet", "--minify", `--outdir=${staging}`, ...Deno.args, ...args);
// The MCP SDK shares no chunk with the rest, for the reason that its module gives.
await bundle("cli/mcp/mcp_sdk.ts");
await bundle("--code-splitting", "--external=./mcp_sdk.ts", "cli/main.ts");
for (const { name } of [...Deno.readDirSync(staging)]) {
  const code = Deno.readTextFileSync(`${staging}/${name}`);
  Deno.writeTextFileSync(`${staging}/${name}`, code.replaceAll('"./mcp_sdk.ts"', '"./mcp_sdk.js"'));
}
for (const { name } of [...Deno.readDirSync(staging)]) {
  if (name !== "main.js") Deno.renameSync(`${staging}/${name}`, `dist/${name}`);
}
Deno.renameSync(`${staging}/main.js`, "dist/dure.js");

for (const { name } of [...Deno.readDirSync("dist")]) {
  if (!name.endsWith(".js")) continue;
  const age = Date.now() - Deno.statSync(`dist/${name}`).mtime!.getTime();
  if (age > KEEP_CHUNKS_MS) Deno.removeSync(`dist/${name}`);
}
