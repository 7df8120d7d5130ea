// One run of ssh, from its start to the far end's `hello`, and why it did not get that far.

import type { ChildProcess } from "../../ports/child_process.ts";
import { type Clock, LATE, within } from "../../ports/clock.ts";
import { onAbort } from "../../support/abort.ts";
import { concatBytes } from "../../support/bytes.ts";
import { DureError } from "../../support/errors.ts";
import { PROMPT_MS } from "../protocol/deadlines.ts";
import { FAREWELL_MS, Link } from "./link.ts";
import { loginFailure, NetworkError } from "./login_failure.ts";
import type { SshTarget } from "./ssh_command.ts";
import { GREETING, LINK_VERSIONS, type LinkMessage, outOfPlace, readToLocalEnd } from "./wire.ts";

/** A login shell that prints more than this is running something else than dure. */
const MAX_PREAMBLE_BYTES = 64 * 1024;
/** How much of the end of ssh's standard error is kept, to tell why it failed. */
const KEPT_ERROR_LENGTH = 8192;

export interface LoginOptions {
  readonly clock: Clock;
  readonly target: SshTarget;
  /** Ends ssh, unless the login has succeeded by then. */
  readonly signal: AbortSignal;
  /** Takes each line that ssh or the login shell writes to standard error meanwhile. */
  readonly onSshLine: (line: string) => void;
}

export interface Login {
  readonly link: Link;
  readonly hello: LinkMessage<"hello">;
  /** The version of the protocol that both ends speak. */
  readonly version: number;
  /** What the login shell printed before dure started. */
  readonly preamble: string;
}

/** @throws {NetworkError} If another try might succeed, and can do no harm. */
export async function logIn(ssh: ChildProcess, options: LoginOptions): Promise<Login> {
  const { clock, target, signal } = options;
  await using unlessGreeted = new AsyncDisposableStack();
  unlessGreeted.defer(() => ssh.close());
  using scope = new DisposableStack();
  scope.use(onAbort(signal, () => ssh.close()));
  const errors = new ErrorLines(ssh, (line) => scope.disposed || options.onSshLine(line));

  const { preamble, opening } = await readPreamble(ssh, target);
  signal.throwIfAborted();
  if (!opening) {
    const status = await within(clock, PROMPT_MS, ssh.exited);
    // A process that ssh has started, such as a proxy, may hold the pipe open.
    await within(clock, FAREWELL_MS, errors.ended);
    signal.throwIfAborted();
    throw loginFailure(target, status === LATE ? undefined : status, errors.text, preamble);
  }
  const link = unlessGreeted.use(new Link(ssh, { clock, end: "local", opening }));
  const frame = await link.receive();
  signal.throwIfAborted();
  if (!frame) throw new NetworkError(`The link to ${target.destination} was lost at once`);
  const hello = readToLocalEnd(frame);
  if (hello.type !== "hello") throw outOfPlace(hello);
  const version = commonVersion(hello, target);
  unlessGreeted.move();
  return { link, hello, version, preamble };
}

/** Reads up to the greeting. `opening` is what came after it, and is absent if it never came. */
async function readPreamble(
  ssh: ChildProcess,
  { destination }: SshTarget,
): Promise<{ preamble: string; opening?: Uint8Array }> {
  const textOf = (bytes: Uint8Array) => new TextDecoder().decode(bytes).trim();
  let read: Uint8Array = new Uint8Array();
  for (let chunk; (chunk = await ssh.read());) {
    const searched = Math.max(read.length - GREETING.length, 0);
    read = concatBytes([read, chunk]);
    for (let at = searched; at + GREETING.length <= read.length; at++) {
      if (!GREETING.every((byte, index) => read[at + index] === byte)) continue;
      return {
        preamble: textOf(read.subarray(0, at)),
        opening: read.subarray(at + GREETING.length),
      };
    }
    if (read.length > MAX_PREAMBLE_BYTES) {
      throw new DureError(
        `The login to ${destination} printed over 64 KiB, and dure has not started\n` +
          "See that the login shell's profile prints and starts nothing when it has no terminal",
      );
    }
  }
  return { preamble: textOf(read) };
}

function commonVersion(hello: LinkMessage<"hello">, { destination }: SshTarget): number {
  const version = Math.min(hello.newest, LINK_VERSIONS.newest);
  if (version >= Math.max(hello.oldest, LINK_VERSIONS.oldest)) return version;
  const [age, where] = version < hello.oldest ? ["new", "this machine"] : ["old", destination];
  throw new DureError(
    `The dure on ${destination}, version ${hello.release}, is too ${age} for this one\n` +
      `Upgrade dure on ${where}`,
  );
}

/** Reads ssh's standard error to its end, since ssh would stop if the pipe filled. */
class ErrorLines {
  readonly ended: Promise<void>;
  text = "";

  constructor(ssh: ChildProcess, onLine: (line: string) => void) {
    this.ended = this.#read(ssh, (line) => line.trim() && onLine(line)).catch(() => {});
  }

  async #read(ssh: ChildProcess, onLine: (line: string) => void): Promise<void> {
    const decoder = new TextDecoder();
    let unfinished = "";
    for (let chunk; (chunk = await ssh.readError());) {
      const text = decoder.decode(chunk, { stream: true });
      this.text = (this.text + text).slice(-KEPT_ERROR_LENGTH);
      const lines = (unfinished + text).split(/[\r\n]/);
      unfinished = lines.at(-1)!.length < KEPT_ERROR_LENGTH ? lines.pop()! : "";
      lines.forEach(onLine);
    }
    onLine(unfinished);
  }
}
