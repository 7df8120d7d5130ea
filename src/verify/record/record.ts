/** `dure record`: runs an app for the user, and writes a scenario of what they did. */
import { dirname, extname, relative, resolve, SEPARATOR } from "@std/path";
import { requireConsole, sizeOf } from "../../console/console_checks.ts";
import type { Chord } from "../../keys/chord.ts";
import type { Console } from "../../ports/console.ts";
import { joinRows } from "../../screen/render/text.ts";
import { DureError, messageOf, UsageError } from "../../support/errors.ts";
import { formatSize } from "../../support/size.ts";
import { MASKED_CELL } from "../check/mask.ts";
import type { VerifyHost } from "../run.ts";
import { loadScenario } from "../scenario/load.ts";
import { ScenarioApp } from "../scenario/scenario_app.ts";
import { formatSnapshot } from "../scenario/snapshot.ts";
import { compose, type Recording, SNAPSHOT_NAME } from "./compose.ts";
import { InteractionRecorder } from "./interaction_recorder.ts";
import type { ScreenView } from "./screen_watcher.ts";

export interface RecordRequest {
  /** The scenario file to write. */
  readonly path: string;
  /** Started in the current directory. */
  readonly command: readonly string[];
  readonly console: Console;
  readonly stopKey: Chord;
  /** Awaited once the request is known to be sound, before the app starts. */
  readonly onStart: () => Promise<void>;
}

/**
 * Gives the paths that it wrote.
 *
 * @throws {UsageError} Before the app starts, if the file is there already.
 * @throws {DureError} If the scenario cannot be written. The message then holds it.
 */
export async function recordScenario(host: VerifyHost, request: RecordRequest): Promise<string[]> {
  const { files, os } = host;
  const { path, command, console, stopKey } = request;
  if (!/\.jsonc?$/i.test(path)) {
    throw new UsageError(
      `${path} is not a name for a scenario\nGive the file first, as in: dure record demo.jsonc my-tui`,
    );
  }
  const snapshotPath = `${path.slice(0, -extname(path).length)}.${SNAPSHOT_NAME}.snap`;
  for (const each of [path, snapshotPath]) {
    if (await files.kindOf(each) === undefined) continue;
    throw new UsageError(`${each} is there already\nRemove it, or name another file`);
  }
  requireConsole(console, "Run it in a terminal");
  await files.makeDirectory(dirname(path));
  await request.onStart();

  const cwd = relative(resolve(dirname(path)), resolve(".")).replaceAll(SEPARATOR, "/");
  const settings = { command, cwd: cwd || undefined, size: formatSize(sizeOf(console)) };
  const load = (text: string) => loadScenario(files, { path, name: path }, os, text);
  let recording: Recording;
  {
    // Through the loader, so that the app gets the folder and the variables that it will on a replay.
    const [plan] = await load(formatScenario(settings, [{ exit: 0 }]));
    await using app = new ScenarioApp(plan, host);
    await app.start();
    recording = await new InteractionRecorder(app.terminal!, console).run(stopKey);
  }

  const { steps, snapshot, ...waits } = compose(recording);
  if (!snapshot && !recording.exit) {
    throw new DureError(
      "The app showed nothing, so there is nothing to check and no file was written",
    );
  }
  const text = formatScenario({ ...settings, ...waits }, steps);
  await files.create(path, text).catch((cause) => {
    throw new DureError(`${messageOf(cause)}\nThe scenario was:\n${text}`, { cause });
  });
  if (snapshot) await files.create(snapshotPath, snapshotText(snapshot));
  // A recording can pass a limit of the format.
  await load(text);
  return snapshot ? [path, snapshotPath] : [path];
}

/** A setting or a step to a line. */
function formatScenario(settings: object, steps: readonly object[]): string {
  const inline = (value: unknown) =>
    JSON.stringify(value, null, 1).replace(/\[\n */g, "[").replace(/\n *\]/g, "]")
      .replace(/\n */g, " ");
  const lines = Object.entries(settings).filter(([, value]) => value !== undefined)
    .map(([key, value]) => `  "${key}": ${inline(value)},\n`);
  const list = steps.map((step) => `    ${inline(step)}`).join(",\n");
  return `{\n${lines.join("")}  "steps": [\n${list}\n  ]\n}\n`;
}

function snapshotText({ rows, columns }: ScreenView): string {
  const masked = MASKED_CELL.text.repeat(columns);
  const text = joinRows(rows.map(({ text, varies }) => varies ? masked : text));
  return formatSnapshot({ rows: [text] });
}
