// The built product, run as a user runs it. DURE_EXE names a compiled dure.exe; without it, this
// is the bundle under Deno, with the exe's permissions.

import { fromFileUrl, join } from "@std/path";
import { PERMISSION_FLAGS } from "../../ffi/own_command.ts";
import { windowsContext } from "../../ffi/sessions.ts";
import { killSession } from "../../src/client/kill.ts";
import { TestTerminal } from "./terminal.ts";

export const DEADLINE_MS = 60_000;

export function projectPath(path) {
  return fromFileUrl(new URL(`../../${path}`, import.meta.url));
}

const DENO_RUN = [Deno.execPath(), "run", "--quiet", "--no-config"];

export const DURE = Deno.env.has("DURE_EXE")
  ? [Deno.env.get("DURE_EXE")]
  : [...DENO_RUN, ...PERMISSION_FLAGS, projectPath("dist/dure.js")];

/** The command that runs a script of fixtures/apps. */
export function fixtureApp(name, ...args) {
  return [...DENO_RUN, "--allow-all", projectPath(`fixtures/apps/${name}`), ...args];
}

/** A test that needs ConPTY, and so is skipped anywhere but on Windows. */
export function windowsTest(name, fn) {
  const ignore = Deno.build.os !== "windows";
  Deno.test({ name: ignore ? `${name} (needs Windows)` : name, ignore, fn });
}

/** A store and a working folder of the test's own. Disposing of it ends all that ran in it. */
export class Sandbox {
  folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "dure-test-" }));
  home = join(this.folder, "store");
  #terminals = [];

  /** Runs `dure ARGS…` with no console, and gives `{ code, stdout, stderr }`. */
  async dure(args, { stdin = "", env, cwd = this.folder } = {}) {
    const child = new Deno.Command(DURE[0], {
      args: [...DURE.slice(1), ...args],
      cwd,
      env: { DURE_HOME: this.home, ...env },
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
      signal: AbortSignal.timeout(DEADLINE_MS),
    }).spawn();
    const [{ code, stdout, stderr }] = await Promise.all([
      child.output(),
      new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {}),
    ]);
    const decoder = new TextDecoder();
    return { code: code >>> 0, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
  }

  /** Runs any command on a terminal that the test owns. */
  terminal(command, { env, cwd = this.folder, ...options } = {}) {
    const variables = { DURE_HOME: this.home, ...env };
    const terminal = new TestTerminal({ command, directory: cwd, variables }, options);
    this.#terminals.push(terminal);
    return terminal;
  }

  /** Runs `dure ARGS…` on a terminal that the test owns. */
  dureOnTerminal(args, options) {
    return this.terminal([...DURE, ...args], options);
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.#terminals.map((terminal) => terminal.close()));
    const context = windowsContext({ home: this.home });
    for (const { record } of (await context.store.list()).entries) {
      await killSession(context, record).catch(() => {});
    }
    // A console host that is still on its way out may hold the folder. The system clears it later.
    await Deno.remove(this.folder, { recursive: true }).catch(() => {});
  }
}
