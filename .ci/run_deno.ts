// run_deno.ts ARG…: runs Deno. `deno task` takes a negative status, such as a crash's on Windows, for
// success, so tasks run their tools through this.

/** Exits with status 1 unless Deno succeeds. */
export async function runDeno(...args: string[]): Promise<void> {
  const { code } = await new Deno.Command(Deno.execPath(), { args }).spawn().status;
  if (code === 0) return;
  if (code !== 1) console.error(`deno ${args[0]} exited with status ${code >>> 0}`);
  Deno.exit(1);
}

if (import.meta.main) await runDeno(...Deno.args);
