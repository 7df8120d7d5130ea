const NOT_LINUX = Deno.build.os !== "linux";

/** The copy of itself that Deno offers as `node` does not count. */
function isInstalled(program) {
  const args = ["-c", 'command -v "$0" | grep -qv node_compat_bin', program];
  return new Deno.Command("sh", { args }).outputSync().success;
}

/** A zombie has ended: it only waits for a parent, which in a container may never come. */
export function isRunning(pid) {
  try {
    return !/\) [ZX] /.test(Deno.readTextFileSync(`/proc/${pid}/stat`));
  } catch {
    return false;
  }
}

/** A test that is skipped anywhere but on Linux. */
export function linuxTest(name, fn) {
  Deno.test({ name: NOT_LINUX ? `${name} (needs Linux)` : name, ignore: NOT_LINUX, fn });
}

/** The same, and also skipped where `program` is not installed. */
export function linuxTestWith(program, name, fn) {
  if (NOT_LINUX || isInstalled(program)) return linuxTest(name, fn);
  Deno.test({ name: `${name} (needs ${program})`, ignore: true, fn });
}
