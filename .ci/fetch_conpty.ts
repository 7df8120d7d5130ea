// deno task conpty: puts Microsoft's side-by-side ConPTY in dist/conpty, unless it is there.

import { createHash } from "node:crypto";
import { BUNDLED_HOST_HASHES, BUNDLED_HOST_VERSION } from "../ffi/win32/bundled_host_files.ts";

/** Microsoft's own package. Deno downloads it into its cache, and runs none of its scripts. */
const PACKAGE = "npm:node-pty@1.1.0/package.json";

function readIfPinned(file: URL, hash: string): Uint8Array | undefined {
  try {
    const bytes = Deno.readFileSync(file);
    return createHash("sha256").update(bytes).digest("hex") === hash ? bytes : undefined;
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

for (const [processor, hashes] of Object.entries(BUNDLED_HOST_HASHES)) {
  for (const [name, hash] of Object.entries(hashes)) {
    const target = new URL(`../dist/conpty/${processor}/${name}`, import.meta.url);
    if (readIfPinned(target, hash)) continue;
    await import(PACKAGE, { with: { type: "json" } });
    const path = `third_party/conpty/${BUNDLED_HOST_VERSION}/win10-${processor}/${name}`;
    const bytes = readIfPinned(new URL(path, import.meta.resolve(PACKAGE)), hash);
    if (!bytes) throw new Error(`${path} in ${PACKAGE} is missing, or its SHA-256 is not ${hash}`);
    // Written aside and renamed, so that a dure that starts meanwhile never reads half a file.
    const staging = new URL(`${name}.${Deno.pid}.tmp`, target);
    Deno.mkdirSync(new URL(".", target), { recursive: true });
    Deno.writeFileSync(staging, bytes);
    Deno.renameSync(staging, target);
  }
}
