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
