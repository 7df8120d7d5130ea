// bundle_previous.ts [FLAG…]: unpacks dure 0.1.0 to dist/0.1.0, and bundles it as dure.js there for
// the upgrade tests. The flags are for `deno bundle`, and their paths count from that folder.

import { runDeno } from "./run_deno.ts";

const VERSION = "0.1.0";

Deno.mkdirSync(`dist/${VERSION}`, { recursive: true });
Deno.chdir(`dist/${VERSION}`);
const args = ["-xzf", `../../fixtures/releases/${VERSION}.tar.gz`];
if (!(await new Deno.Command("tar", { args }).spawn().status).success) Deno.exit(1);
await runDeno("bundle", "--quiet", "--minify", "--output=dure.js", ...Deno.args, "cli/main.ts");
