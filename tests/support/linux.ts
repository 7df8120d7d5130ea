/** Why a test in `tests/posix` is skipped: it needs a Linux pty. */
export const NOT_LINUX = Deno.build.os !== "linux";

export function isInstalled(program) {
  return new Deno.Command("sh", { args: ["-c", 'command -v "$0"', program] }).outputSync().success;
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
