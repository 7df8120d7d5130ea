import { assertEquals } from "@std/assert";
import { chooseHome } from "../../../ffi/win32/default_home.ts";

const [USUAL, SPARE] = ["C:\\U\\AppData\\Local\\dure", "C:\\U\\.dure-store"];
const HIDDEN = "\\\\?\\C:\\U\\AppData\\Local\\Packages\\Shell_8we\\LocalCache\\Local\\dure";

/** The disk as a process sees it. A packaged one's new folder in the usual place is hidden. */
function seenFrom(kind, folders) {
  const real = (path) =>
    kind === "packaged" && path === USUAL && !folders.has(path) ? HIDDEN : path;
  return {
    exists: (path) => folders.has(real(path)),
    create: (path) => (path = real(path), folders.add(path), path),
    remove: (path) => folders.delete(real(path)),
  };
}

Deno.test("packaged and plain shells agree on one store, whichever comes first", () => {
  for (const [kinds, home] of [[["plain", "packaged"], USUAL], [["packaged", "plain"], SPARE]]) {
    const folders = new Set();

    const homes = [...kinds, ...kinds].map((kind) =>
      chooseHome(USUAL, SPARE, seenFrom(kind, folders))
    );

    assertEquals([new Set(homes), folders], [new Set([home]), new Set([home])]);
  }
});

Deno.test("a store that is already hidden in a package keeps its sessions", () => {
  assertEquals(chooseHome(USUAL, SPARE, seenFrom("packaged", new Set([HIDDEN]))), USUAL);
});
