// Finds out whether sessions will survive on this host, by trying one.

import type { ConsoleHostChoice } from "../../ports/pseudoconsole.ts";
import { advisedMessage, DureError } from "../../support/errors.ts";
import { ScreenModel } from "../../terminal/screen_model.ts";
import { Terminal } from "../../terminal/terminal.ts";
import { STARTUP_MS } from "../protocol/deadlines.ts";
import { HOME_VARIABLE } from "../protocol/variables.ts";
import { CONFIG_FILE, DEFAULT_SETTINGS, loadSettings } from "../store/settings.ts";
import { STORE_ADVICE } from "../store/store.ts";
import type { Context } from "./context.ts";
import { Session } from "./session.ts";
import { startSession } from "./start.ts";

export interface Finding {
  readonly verdict: "ok" | "warning" | "failed";
  readonly topic: string;
  /** After a line break, what to do about it. */
  readonly text: string;
}

export interface Trial {
  /** A command that prints `text` and then keeps running. */
  shellPrinting(text: string): readonly string[];
  /** The command line `dure`. */
  readonly dure: readonly string[];
}

const SIZE = { columns: 80, rows: 24 };
const RECENT_FAILURES = 5;

const ok = (topic: string, text: string): Finding => ({ verdict: "ok", topic, text });

/** Each finding as it is made. The trial's session is gone afterwards, whatever happens. */
export async function* examine(context: Context, trial: Trial): AsyncGenerator<Finding> {
  yield ok(
    "elevation",
    context.host.processes.isElevated()
      ? "elevated: only elevated terminals can enter the sessions started here"
      : "not elevated: sessions started by an administrator, as over SSH, can only be listed here",
  );
  yield* examineStore(context);
  yield* trySession(context, trial);
}

async function* examineStore({ store }: Context): AsyncGenerator<Finding> {
  try {
    const { entries, problems } = await store.list();
    yield ok("store", `${store.folder.path}, with ${entries.length} in use`);
    for (const { message } of problems) yield { verdict: "warning", topic: "store", text: message };
    for (const text of (await store.failures()).slice(-RECENT_FAILURES)) {
      yield { verdict: "warning", topic: "earlier", text };
    }
  } catch (error) {
    yield failed("store", error, STORE_ADVICE);
  }
  try {
    const isDefault = await loadSettings(store.folder) === DEFAULT_SETTINGS;
    yield ok("config", isDefault ? "the defaults" : store.folder.pathOf(CONFIG_FILE));
  } catch (error) {
    yield failed("config", error, `Mend or delete ${CONFIG_FILE}`);
  }
}

async function* trySession(context: Context, trial: Trial): AsyncGenerator<Finding> {
  const text = `doctor${crypto.randomUUID().slice(0, 8)}`;
  let topic = "start";
  try {
    // The config check has reported this error already.
    const settings = await loadSettings(context.store.folder).catch(() => DEFAULT_SETTINGS);
    const options = { settings, size: SIZE, attach: false };
    const command = trial.shellPrinting(text);
    const { record, channel, consoleHost } = await startSession(context, command, options);
    await using session = new Session(context, record, { killOnDispose: true });
    await channel.close();
    await session.wait({ text });
    yield ok(topic, `session ${record.id} is running`);
    if (consoleHost) yield hostFinding(consoleHost);
    yield record.warnings.length === 0
      ? ok("job", "sessions are free of the program that launched dure")
      : { verdict: "failed", topic: "job", text: record.warnings[0] };

    topic = "detach";
    const resume = [...trial.dure, "resume", String(record.id)];
    const { isNewHost } = await showThenClose(context, resume, text);
    yield ok(
      "ConPTY",
      isNewHost
        ? "Windows' own host is new (1.22 or later): it forwards all that an app writes"
        : "Windows' own host is old (before 1.22): it repaints, and drops what it does not know",
    );
    await session.wait({ text });
    yield ok(topic, "the app outlived its terminal");

    topic = "resume";
    await showThenClose(context, resume, text);
    yield ok(topic, "its screen came back in another terminal");

    topic = "kill";
    await session.kill();
    yield ok(topic, "it has gone");
  } catch (error) {
    yield failed(topic, error, "Check whether security software blocks dure.exe or its pipes");
  }
}

function hostFinding({ kind, reason, isFallback }: ConsoleHostChoice): Finding {
  const text = `${kind}: ${reason}`;
  if (!isFallback) return ok("host", text);
  const advice = 'Let it be unpacked and run, or set "consoleHost": "system" to stop trying';
  return { verdict: "warning", topic: "host", text: `${text}\n${advice}` };
}

/**
 * Runs `command` in a terminal of our own until it shows `text`, then closes that terminal on it.
 * Like the terminal of an SSH login, it is on Windows' own console host.
 */
async function showThenClose(
  { host, store }: Context,
  command: readonly string[],
  text: string,
): Promise<{ isNewHost: boolean }> {
  const variables = { [HOME_VARIABLE]: store.folder.path };
  const { clock } = host;
  const app = host.binding.spawn({ command, size: SIZE, variables, consoleHost: "system" });
  const model = new ScreenModel({ size: SIZE, scrollback: 0 });
  const terminal = new Terminal({ app, model, clock });
  // Only hosts from 1.22 on send DA1, and it is their first output.
  let firstQuery: string | undefined;
  terminal.answers.add(({ kind }) => firstQuery ??= kind);
  try {
    terminal.start();
    await model.ready();
    const request = { until: [{ text }], timeoutMs: STARTUP_MS };
    const ending = await terminal.perform(request, ({ kind }) => kind);
    if (ending === "met") return { isNewHost: firstQuery === "primary-attributes" };
    const how = ending === "exited"
      ? `exited with status ${terminal.status!.code}`
      : "showed nothing in time";
    throw new DureError(`"dure resume" ${how}`);
  } finally {
    await terminal.close();
  }
}

function failed(topic: string, error: unknown, advice: string): Finding {
  return { verdict: "failed", topic, text: advisedMessage(error, advice) };
}
