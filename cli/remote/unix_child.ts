import type { ChildProcess } from "../../src/ports/child_process.ts";
import { DureError } from "../../src/support/errors.ts";

/** What the builds for Linux and macOS are given beyond dure.exe's permissions. `--host` keeps no other. */
export const RUN_SSH_FLAG = "--allow-run=ssh";

/** Starts a program on three pipes. It keeps this terminal, on which it can ask for a password. */
export function startUnixChild([program, ...args]: readonly string[]): ChildProcess {
  const child = spawn(program, { args, stdin: "piped", stdout: "piped", stderr: "piped" });
  const [output, errors] = [child.stdout.getReader(), child.stderr.getReader()];
  const input = child.stdin.getWriter();
  let hasEnded = false;
  return {
    read: async () => (await output.read()).value ?? null,
    readError: async () => (await errors.read()).value ?? null,
    write: (bytes) => input.write(bytes),
    exited: child.status.then(({ code, signal }) => (hasEnded = true, signal ? 255 : code)),
    async close() {
      // Not SIGKILL: at a password prompt, ssh has to turn the terminal's echo back on.
      if (!hasEnded) child.kill("SIGTERM");
      hasEnded = true;
      input.abort().catch(() => {});
      await Promise.allSettled([output.cancel(), errors.cancel()]);
    },
  };
}

function spawn(program: string, options: Deno.CommandOptions): Deno.ChildProcess {
  try {
    return new Deno.Command(program, options).spawn();
  } catch (cause) {
    if (cause instanceof Deno.errors.NotFound) {
      throw new DureError(`Cannot run "${program}": it is not on PATH`, { cause });
    }
    if (!(cause instanceof Deno.errors.NotCapable)) throw cause;
    // With leave to run only one program, Deno passes on no variable that could load code into it.
    const names = cause.message.match(/\b(DY)?LD_\w+/g);
    if (!names || options.env) throw cause;
    return spawn(program, { ...options, env: Object.fromEntries(names.map((name) => [name, ""])) });
  }
}
