/**
 * dure for Deno programs: start and drive Windows console sessions that outlive the program, test
 * terminal apps, and run them step by step with a recorded transcript.
 *
 * Sessions need Windows and `--allow-ffi`. `launch`, `verify` and the adapter also run on Linux, and
 * need `--allow-read` and `--allow-write` as well. Importing this module loads no native library.
 *
 * @module
 */

export { DureError, NoSuchSessionError, TimeoutError, UsageError } from "./src/support/errors.ts";
export type { Size } from "./src/support/size.ts";
export type { Cell, Color, Cursor, Frame, Modes, Style } from "./src/screen/frame.ts";
export type { Screen } from "./src/screen/screen.ts";
export type { Until } from "./src/terminal/condition.ts";

// Sessions
export {
  events,
  kill,
  list,
  open,
  openOrStart,
  restart,
  shell,
  start,
} from "./cli/api/sessions.ts";
export type {
  ListOptions,
  RestartOptions,
  StartOptions,
  StoreOptions,
} from "./cli/api/sessions.ts";
export type { PeekOptions, Session, WaitResult } from "./src/session/client/session.ts";
export { waitAny } from "./src/session/client/session.ts";
export type { Conditions, SendOptions, WaitOptions } from "./src/session/client/wait_options.ts";
export type { SessionEvent } from "./src/session/client/events.ts";
export type { Lines, ReadOptions } from "./src/session/client/streams.ts";
export type { SessionActivity } from "./src/terminal/activity.ts";
export type { KeyboardInput, SessionInput } from "./src/terminal/input.ts";
export { ExecTimeoutError } from "./src/session/client/exec.ts";
export type { ExecOptions, ExecResult, ExecStream } from "./src/session/client/exec.ts";
export type { PeekFormat } from "./src/session/protocol/messages.ts";
export type {
  InterruptedInfo,
  ListedSession,
  SessionInfo,
} from "./src/session/client/session_info.ts";

// The terminal adapter
export { createAdapter, type PlatformOptions } from "./cli/api/adapter.ts";
export { PosixPtyBinding } from "./ffi/linux/pseudoconsole.ts";
export { ConptyBinding } from "./ffi/win32/pseudoconsole.ts";
export type { ConstraintPorts, Receipt, Refusal } from "./src/termverify/adapter/constraints.ts";
export { type CooperationOptions, cooperationPorts } from "./src/termverify/adapter/cooperation.ts";
export { describeSubject, runConfig } from "./src/termverify/adapter/defaults.ts";
export type { Outcome } from "./src/termverify/adapter/run_recorder.ts";
export type { GeometryProbe } from "./src/ports/geometry.ts";
export type { Condition } from "./src/terminal/wait/monitors.ts";
export type { Input } from "./src/termverify/adapter/input.ts";
export type { AdapterOptions, RunOptions } from "./src/termverify/adapter/options.ts";
export { replay, type ReplayOptions, type ReplayResult } from "./src/termverify/adapter/replay.ts";
export {
  runScript,
  ScriptError,
  type ScriptInput,
  type ScriptResult,
} from "./src/termverify/adapter/script.ts";
export { type StepResult, TerminalAdapter } from "./src/termverify/adapter/terminal_adapter.ts";
export { type Chord, parseKey } from "./src/keys/chord.ts";
export type {
  ExitStatus,
  Launch,
  Pseudoconsole,
  PseudoconsoleBinding,
} from "./src/ports/pseudoconsole.ts";

// Transcripts
export { denoFiles } from "./cli/api/files.ts";
export type { Files } from "./src/ports/files.ts";
export { parseTranscript, serializeTranscript } from "./src/termverify/transcript/codec.ts";
export { compareTranscripts, InvalidSideError } from "./src/termverify/transcript/compare.ts";
export type {
  CompareOptions,
  Difference,
  Divergence,
  Verdict,
} from "./src/termverify/transcript/compare.ts";
export { InvalidTranscriptError } from "./src/termverify/transcript/limits.ts";
export type {
  RunConfig,
  Subject,
  Transcript,
  TranscriptRecord,
} from "./src/termverify/transcript/record.ts";
export { redactTranscript } from "./src/termverify/transcript/redact.ts";
export { loadTranscript, saveRedacted } from "./src/termverify/transcript/transcript_file.ts";
export { formatVerdict } from "./src/termverify/transcript/verdict_text.ts";

// The test API
export { launch } from "./cli/api/launch.ts";
export type { MouseOptions } from "./src/keys/mouse.ts";
export type { FileArea, ScreenArea, TextArea } from "./src/verify/api/areas.ts";
export type {
  CallOptions,
  InputOptions,
  SnapshotOptions,
  TextOptions,
  TextOrPattern,
} from "./src/verify/api/arguments.ts";
export type { LaunchOptions } from "./src/verify/api/launch.ts";
export type { ClickOptions, Locator, MouseTarget } from "./src/verify/api/locators.ts";
export type { TestApp } from "./src/verify/api/test_app.ts";
export { ExpectationError } from "./src/verify/api/test_run.ts";
export type { Rectangle } from "./src/terminal/locate/screen_copy.ts";
export type { WantedStyle } from "./src/verify/check/style.ts";

// Scenarios
export { verify } from "./cli/api/verify.ts";
export type {
  ScenarioFailure,
  ScenarioResult,
  StepReport,
  VerifyResult,
} from "./src/verify/scenario/result.ts";
export type { Scenario } from "./src/verify/scenario/scenario.ts";
export type { VerifyOptions } from "./src/verify/options.ts";
