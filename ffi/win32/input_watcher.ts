// Tells whether a console has unread input, cheaply enough to ask many times a step. Only a process
// that is attached to a console can look, so one helper serves all of this process's apps. It is
// attached only for the instant of each look: it is in no app's job, and keeps no console open.

import { LATE, systemClock, within } from "../../src/ports/clock.ts";
import type { Connection } from "../../src/ports/transport.ts";
import { DureError } from "../../src/support/errors.ts";
import { kernel32 } from "./api.ts";
import { createProcess } from "./create_process.ts";
import { waitForExit } from "./exit_watch.ts";
import { GENERIC_READ_WRITE, type Handle, openHandle } from "./handle.ts";
import { INPUT_RECORD } from "./input_records.ts";
import { createLifetimeJob } from "./job.ts";
import { planHelper } from "./launch.ts";
import { Struct } from "./memory.ts";
import { inheritableAttributes } from "./security.ts";
import { pipeTransport } from "./transport.ts";

const DETACHED_PROCESS = 8;
const KEY_EVENT = 1;
const MOUSE_EVENT = 2;
const PEEKED_RECORDS = 256;
/** A helper that takes longer to start or to answer is replaced. */
const ANSWER_MS = 30_000;
/** A question is a process id in four bytes, and its answer one of these bytes. */
const ANSWERS = { none: 0, unread: 1, unknown: 2 };

interface Helper {
  readonly job: Handle;
  readonly connection: Connection;
}

let helper: Helper | undefined;
let lastQuestion: Promise<unknown> = Promise.resolve();

/**
 * Whether input waits on a process's console. Undefined if that cannot be told.
 *
 * @param command Starts the helper, on the first question. It ends with this process.
 * @param pidOf Gives the process when the question's turn has come, or nothing if it has ended.
 * @throws If the helper cannot be started.
 */
export function askInputWatcher(
  command: readonly string[],
  pidOf: () => number | undefined,
): Promise<boolean | undefined> {
  const ask = async () => {
    const { job, connection } = helper ??= await startHelper(command);
    const pid = pidOf();
    if (pid === undefined) return undefined;
    const reply = connection.write(new Struct(4).setU32(0, pid).bytes)
      .then(() => connection.read()).catch(() => null);
    const answer = await within(systemClock, ANSWER_MS, reply);
    if (answer !== null && answer !== LATE) {
      return answer[0] === ANSWERS.unknown ? undefined : answer[0] === ANSWERS.unread;
    }
    // A console that closes, or gets Ctrl+Break, takes along whatever is attached just then.
    helper = undefined;
    job[Symbol.dispose]();
    await connection.close();
    return undefined;
  };
  const question = lastQuestion.then(ask);
  lastQuestion = question.catch(() => {});
  return question;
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

/** The helper's work: answers until the process that started it has gone. Gives its exit status. */
export async function serveInputQuestions([address, pid]: readonly string[]): Promise<number> {
  const options = { serverPid: Number(pid), timeoutMs: ANSWER_MS };
  const connection = await pipeTransport.connect(address, options);
  if (!connection) return 1;
  // A Ctrl+C that is meant for an app also reaches us if we are attached just then.
  kernel32().SetConsoleCtrlHandler(null, 1);
  for (let question; (question = await connection.read());) {
    await connection.write(Uint8Array.of(look(new DataView(question.buffer).getUint32(0, true))));
  }
  return 0;
}

function look(pid: number): number {
  const api = kernel32();
  if (!api.AttachConsole(pid)) return ANSWERS.unknown;
  try {
    using input = openHandle("CONIN$", { access: GENERIC_READ_WRITE });
    const [records, count] = [new Struct(INPUT_RECORD.size * PEEKED_RECORDS), new Struct(4)];
    if (!api.PeekConsoleInputW(input.value, records.bytes, PEEKED_RECORDS, count.bytes)) {
      return ANSWERS.unknown;
    }
    // A line editor leaves key releases, focus and size events behind, and nobody waits for those.
    for (let at = 0; at < count.u32() * INPUT_RECORD.size; at += INPUT_RECORD.size) {
      const isPress = records.u16(at) === KEY_EVENT && records.u32(at + INPUT_RECORD.down) !== 0;
      if (isPress || records.u16(at) === MOUSE_EVENT) return ANSWERS.unread;
    }
    return ANSWERS.none;
  } catch {
    return ANSWERS.unknown;
  } finally {
    api.FreeConsole();
  }
}
