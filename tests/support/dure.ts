// The built product, run as a user runs it. DURE_EXE names a compiled dure.exe; without it, this
// is the bundle under Deno, with the exe's permissions.

import { assertEquals, assertStringIncludes } from "@std/assert";
import { dirname, fromFileUrl, join } from "@std/path";
import { open, windowsContext } from "../../cli/api/sessions.ts";
import { RUNTIME_FLAGS } from "../../cli/roles/own_command.ts";
import { LATE, systemClock, within } from "../../src/ports/clock.ts";
import { killSession } from "../../src/session/client/kill.ts";
import { quoteCommand } from "../../src/support/quote.ts";
import { hostCommand, linuxPtyBinding } from "./ssh_clients.ts";
import { TestTerminal } from "./terminal.ts";

export const DEADLINE_MS = 60_000;

/** Awaits `work`, and fails if it takes too long. */
export async function inTime(what, work) {
  const result = await within(systemClock, DEADLINE_MS, work);
  if (result === LATE) throw new Error(`Timed out waiting for ${what}`);
  return result;
}

export function projectPath(path) {
  return fromFileUrl(new URL(`../../${path}`, import.meta.url));
}

export const DENO_RUN = [Deno.execPath(), "run", "--quiet", "--no-config"];

export const DURE = Deno.env.has("DURE_EXE")
  ? [Deno.env.get("DURE_EXE")]
  : [...DENO_RUN, ...RUNTIME_FLAGS, projectPath("dist/dure.js")];

/** The command that runs a script of fixtures/apps. */
export function fixtureApp(name, ...args) {
  return [...DENO_RUN, "--allow-all", projectPath(`fixtures/apps/${name}`), ...args];
}

/** The command that runs cmd.exe with no AutoRun, and with a prompt that is only `>`. */
export const SHELL = ["cmd", "/d", "/k", "prompt", "$g"];

/** Ends a test whose wait has no deadline of its own. A long run may take hours, and has none. */
function testTimeout() {
  const isLongRun = Object.keys(Deno.env.toObject()).some((name) =>
    /^DURE_(COMMAND|CUTS|FAULT|LOAD|MUTATION|PASTE)/.test(name)
  );
  return isLongRun ? undefined : 3 * DEADLINE_MS;
}

/** A test that needs ConPTY, and so is skipped anywhere but on Windows. */
export function windowsTest(name, fn) {
  const ignore = Deno.build.os !== "windows";
  Deno.test({
    name: ignore ? `${name} (needs Windows)` : name,
    ignore,
    timeout: testTimeout(),
    fn,
  });
}

/** The same for what Wine does not enforce or does its own way. `what` names that. */
export function realWindowsTest(name, what, fn) {
  if (Deno.build.os !== "windows" || !isWine()) return windowsTest(name, fn);
  Deno.test({ name: `${name} (Wine lacks ${what})`, ignore: true, fn });
}

function isWine() {
  const probe = { wine_get_version: { optional: true, result: "pointer", parameters: [] } };
  const ntdll = Deno.dlopen("ntdll.dll", probe);
  const found = ntdll.symbols.wine_get_version !== null;
  ntdll.close();
  return found;
}

/** How often to repeat something: `quick` times, unless `variable` asks for a long run. */
export function countFrom(variable, quick) {
  return Number(Deno.env.get(variable) ?? quick);
}

/** Checks that a command failed with `code`, said `text` on stderr, and printed nothing else. */
export function assertFailure(result, code, text) {
  assertStringIncludes(result.stderr, text);
  assertEquals([result.code, result.stdout], [code, ""], result.stderr);
}

/** Proves that a session's cmd.exe is alive, and that input and output both get through. */
export async function assertAnswers(session) {
  const options = { keys: ["Enter"], until: { text: "1234321" }, timeoutMs: DEADLINE_MS };
  assertStringIncludes((await session.send("set /a 1111*1111", options)).screen, "1234321");
}

/** A store and a working folder of the test's own. Disposing of it ends all that ran in it. */
export class Sandbox {
  folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "dure-test-" }));
  home = join(this.folder, "store");
  #terminals = [];
  #sessions = new AsyncDisposableStack();

  /** Runs `dure ARGS…` with no console, and gives `{ code, stdout, stderr }`. */
  dure(args, options) {
    return this.run([...DURE, ...args], options);
  }

  /** The same for a command that has to succeed. Gives its stdout. */
  async output(args, options) {
    const { code, stdout, stderr } = await this.dure(args, options);
    assertEquals(code, 0, `dure ${quoteCommand(args)}: ${stderr}`);
    return stdout;
  }

  /** Runs `dure run --detach ARGS…`, and gives the library's handle on the new session. */
  async start(args, options) {
    const id = await this.output(["run", "--detach", ...args], options);
    return await this.open(Number(id));
  }

  async open(session) {
    return this.#sessions.use(await open(session, { home: this.home }));
  }

  /** Runs an app to its end in a session, and gives its status. */
  async statusOf(command, options) {
    const session = await this.start(["--", ...command], options);
    return (await session.wait({ exit: true }, { timeoutMs: DEADLINE_MS })).exitCode;
  }

  /** The records of its sessions, by ascending id. */
  async records() {
    const { entries } = await windowsContext({ home: this.home }).store.list();
    return entries.map(({ record }) => record);
  }

  /** Writes a file below its folder, and gives the full path. */
  write(path, text) {
    const file = join(this.folder, path);
    Deno.mkdirSync(dirname(file), { recursive: true });
    Deno.writeTextFileSync(file, text);
    return file;
  }

  /** Runs any command with no console. */
  async run([program, ...args], { stdin = "", env, cwd = this.folder } = {}) {
    const child = new Deno.Command(program, {
      args,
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
  terminal(command, { env, cwd = this.folder, launch, ...options } = {}) {
    const variables = { DURE_HOME: this.home, ...env };
    const terminal = new TestTerminal({ command, directory: cwd, variables, ...launch }, options);
    this.#terminals.push(terminal);
    return terminal;
  }

  /**
   * Runs `dure ARGS…` on a terminal that the test owns. `DURE_TEST_CLIENT=linux` or `windows` makes
   * that a terminal of that system, which reaches the sandbox through `--host`.
   */
  dureOnTerminal(args, { client = Deno.env.get("DURE_TEST_CLIENT"), ...options } = {}) {
    if (!client) return this.terminal([...DURE, ...args], options);
    const binding = client === "linux" ? linuxPtyBinding : undefined;
    const env = { DURE_TEST_DIRECTORY: options.cwd ?? this.folder, ...options.env };
    return this.terminal([...hostCommand(client, DURE), ...args], { binding, ...options, env });
  }

  /** A terminal with cmd.exe at its prompt, and a `dure(...args)` that types that command. */
  async shell(options) {
    const terminal = this.terminal(SHELL, options);
    await terminal.waitFor(">");
    const dure = (...args) => terminal.write(`${quoteCommand([...DURE, ...args])}\r`);
    return Object.assign(terminal, { dure });
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.#terminals.map((terminal) => terminal.close()));
    await this.#sessions.disposeAsync();
    const context = windowsContext({ home: this.home });
    for (const record of await this.records()) await killSession(context, record).catch(() => {});
    // A console host that is still on its way out may hold the folder. The system clears it later.
    await Deno.remove(this.folder, { recursive: true }).catch(() => {});
  }
}
