/** An empty folder that is removed, with all it holds, at the end of a `using`. */
export function temporaryFolder() {
  const path = Deno.makeTempDirSync({ prefix: "dure-test-" });
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}
