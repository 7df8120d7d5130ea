import { UsageError } from "../../src/support/errors.ts";
import { replayRecords } from "../../src/termverify/adapter/replay.ts";
import { ScriptError } from "../../src/termverify/adapter/script.ts";
import { type RecordedRun, recordedRun } from "../../src/termverify/transcript/recorded_run.ts";
import { loadTranscript } from "../../src/termverify/transcript/transcript_file.ts";
import { createAdapter, resolveDirectory } from "../api/adapter.ts";
import { denoFiles } from "../api/files.ts";
import { reportComparison } from "../comparison.ts";
import { interruptibly } from "../interruption.ts";
import type { Invocation } from "../invocation.ts";
import { escapeControls, reportWarning, stdout } from "../output.ts";

const DEFAULT_TIMEOUT_MS = 10_000;

export default function (invocation: Invocation): Promise<number> {
  return interruptibly((signal) => run(invocation, signal));
}

async function run(invocation: Invocation, signal: AbortSignal): Promise<number> {
  const [path] = invocation.operands;
  const timeoutMs = invocation.duration("timeout") ?? DEFAULT_TIMEOUT_MS;
  const source = await loadTranscript(denoFiles, path);
  const recorded = recordedRun(source);
  const { root, directory } = foldersFor(recorded, invocation);
  const adapter = createAdapter({
    command: invocation.program,
    deadlineMs: Math.ceil(timeoutMs),
    root: { [recorded.rootId]: root },
    directory,
    main: invocation.main,
  });

  signal.throwIfAborted();
  signal.addEventListener("abort", () => adapter[Symbol.asyncDispose]());

  const refusal = (why: string) => new UsageError(`Cannot replay ${path}\n${why}`);
  try {
    const result = await replayRecords(source, adapter, { subject: recorded.subject });
    if (!result.ran) throw refusal(`The recorded app never ran: ${result.reason}`);
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    // An app that outlives its inputs has been stopped, and that is a difference like any other.
    if (error.code !== "replay-not-terminated") throw refusal(error.message);
    reportWarning(error.message);
  }

  signal.throwIfAborted();
  const { kind, payload } = adapter.outcome!;
  if (kind === "run.failed") reportWarning(payload.error.message);
  stdout.line(
    `The recording is on the left; its replay in ${escapeControls(directory)} is on the right`,
  );
  return reportComparison(source, adapter.records, invocation.has("frames"));
}

/** A transcript holds its folders' paths, so only the same folders can give the same transcript. */
function foldersFor(
  recorded: RecordedRun,
  invocation: Invocation,
): { root: string; directory: string } {
  const given = invocation.text("cwd");
  const [root, directory] = [recorded.root, recorded.directory]
    .map((path) => given === undefined && path ? resolveDirectory(path) : undefined);
  if (root && directory) return { root, directory };
  const folder = resolveDirectory(given ?? ".");
  if (folder === undefined) throw invocation.fault(`--cwd ${given} is not a folder`);
  return { root: folder, directory: folder };
}
