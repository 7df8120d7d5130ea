// Tells the state of a console's input. Only a process that is attached to a console can look, and
// attaching this one could deadlock against a host that waits for its output to be read. So one
// helper serves all of this process's apps. It is attached only for the instant of each look: it is
// in no app's job, and keeps no console open.

import { LATE, systemClock, within } from "../../src/ports/clock.ts";
import { type InputState, MAX_UNREAD_COUNT } from "../../src/ports/pseudoconsole.ts";
import type { Connection } from "../../src/ports/transport.ts";
import { DureError } from "../../src/support/errors.ts";
import { kernel32 } from "./api.ts";
import { createProcess } from "./create_process.ts";
import { waitForExit } from "./exit_watch.ts";
import { GENERIC_READ_WRITE, type Handle, openHandle } from "./handle.ts";
import { INPUT_RECORD, InputRecordDecoder, KEY_EVENT } from "./input_records.ts";
import { createLifetimeJob } from "./job.ts";
import { planHelper } from "./launch.ts";
import { Struct } from "./memory.ts";
import { inheritableAttributes } from "./security.ts";
import { pipeTransport } from "./transport.ts";

const DETACHED_PROCESS = 8;
const ENABLE_LINE_INPUT = 0x2;
const MOUSE_EVENT = 2;
/** A character takes up to four records: Shift and its own key, each down and up. */
const PEEKED_RECORDS = 4 * MAX_UNREAD_COUNT;
/** A helper that takes longer to start or to answer is replaced. */
const ANSWER_MS = 30_000;
/** A helper that is asked nothing for this long ends, so that a resting session is one process. */
const IDLE_MS = 20_000;
/** A question is a process id in four bytes. Its answer is these two 16-bit numbers. */
const ANSWER = { size: 4, mode: 0, unread: 2 };
const MODES = { unknown: 0, raw: 1, line: 2 };

interface Helper {
  readonly job: Handle;
  readonly connection: Connection;
}

let helper: Helper | undefined;
let lastQuestion: Promise<unknown> = Promise.resolve();

/**
 * The state of the input of a process's console. Undefined if that cannot be told.
 *
 * @param command Starts the helper when none is running. It ends with this process.
 * @param pidOf Gives the process when the question's turn has come, or nothing if it has ended.
 * @throws If the helper cannot be started.
 */
export function askInputWatcher(
  command: readonly string[],
  pidOf: () => number | undefined,
): Promise<InputState | undefined> {
  const question = lastQuestion.then(() => ask(command, pidOf));
  lastQuestion = question.catch(() => {});
  return question;
}

async function ask(
  command: readonly string[],
  pidOf: () => number | undefined,
): Promise<InputState | undefined> {
  if (pidOf() === undefined) return undefined;
  const isNew = !helper;
  const { job, connection } = helper ??= await startHelper(command);
  const pid = pidOf();
  if (pid === undefined) return undefined;
  const reply = connection.write(new Struct(4).setU32(0, pid).bytes)
    .then(() => connection.read()).catch(() => null);
  const bytes = await within(systemClock, ANSWER_MS, reply);
  if (bytes !== null && bytes !== LATE) {
    const answer = new DataView(bytes.buffer, bytes.byteOffset);
    const [mode, unread] = [ANSWER.mode, ANSWER.unread].map((at) => answer.getUint16(at, true));
    return mode === MODES.unknown ? undefined : { isLineMode: mode === MODES.line, unread };
  }
  // It was idle, or it was attached to a console just as that closed or got Ctrl+Break.
  helper = undefined;
  job[Symbol.dispose]();
  await connection.close();
  return isNew || bytes === LATE ? undefined : await ask(command, pidOf);
}

async function startHelper(command: readonly string[]): Promise<Helper> {
  using unlessReady = new DisposableStack();
  const listener = pipeTransport.listen("startup");
  unlessReady.defer(() => void listener.close());
  const job = unlessReady.use(createLifetimeJob(false));
  // The runtime of a compiled program needs standard handles.
  using stdio = openHandle("\\\\.\\NUL", {
    access: GENERIC_READ_WRITE,
    security: inheritableAttributes(),
  });
  const plan = planHelper([...command, listener.address, String(Deno.pid)]);
  using process = createProcess({ ...plan, job, stdio, flags: DETACHED_PROCESS }).process;
  const watching = new AbortController();
  const exited = waitForExit(process, watching.signal).then(() => null);
  const connection = await within(
    systemClock,
    ANSWER_MS,
    Promise.race([listener.accept(), exited]),
  );
  watching.abort();
  await exited;
  if (connection === null || connection === LATE) {
    throw new DureError(
      `Cannot start the helper that tells whether an app has read its input: ${
        command.join(" ")
      }\n` +
        "Run that command to see why",
    );
  }
  unlessReady.move();
  return { job, connection };
}

/** The helper's work: answers until its starter has gone or is idle. Gives its exit status. */
export async function serveInputQuestions([address, pid]: readonly string[]): Promise<number> {
  const options = { serverPid: Number(pid), timeoutMs: ANSWER_MS };
  const connection = await pipeTransport.connect(address, options);
  if (!connection) return 1;
  // A Ctrl+C that is meant for an app also reaches us if we are attached just then.
  kernel32().SetConsoleCtrlHandler(null, 1);
  for (;;) {
    const question = await within(systemClock, IDLE_MS, connection.read());
    if (question === null || question === LATE) return 0;
    const state = look(new DataView(question.buffer, question.byteOffset).getUint32(0, true));
    const mode = !state ? MODES.unknown : state.isLineMode ? MODES.line : MODES.raw;
    await connection.write(
      new Struct(ANSWER.size).setU16(ANSWER.mode, mode).setU16(ANSWER.unread, state?.unread ?? 0)
        .bytes,
    );
  }
}

function look(pid: number): InputState | undefined {
  const api = kernel32();
  if (!api.AttachConsole(pid)) return undefined;
  try {
    using input = openHandle("CONIN$", { access: GENERIC_READ_WRITE });
    const [mode, count] = [new Struct(4), new Struct(4)];
    const records = new Struct(INPUT_RECORD.size * PEEKED_RECORDS);
    const isRead = api.GetConsoleMode(input.value, mode.bytes) &&
      api.PeekConsoleInputW(input.value, records.bytes, PEEKED_RECORDS, count.bytes);
    if (!isRead) return undefined;
    const isLineMode = (mode.u32() & ENABLE_LINE_INPUT) !== 0;
    return { isLineMode, unread: Math.min(unreadIn(records, count.u32()), MAX_UNREAD_COUNT) };
  } catch {
    return undefined;
  } finally {
    api.FreeConsole();
  }
}

function unreadIn(records: Struct, count: number): number {
  const { text } = new InputRecordDecoder().decode(records, count);
  if (text !== "") return text.length;
  // A line editor leaves key releases, focus and size events behind, and nobody waits for those.
  for (let at = 0; at < count * INPUT_RECORD.size; at += INPUT_RECORD.size) {
    const isPress = records.u16(at) === KEY_EVENT && records.u32(at + INPUT_RECORD.down) !== 0;
    if (isPress || records.u16(at) === MOUSE_EVENT) return 1;
  }
  return 0;
}
