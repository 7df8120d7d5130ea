import type { ChildProcess } from "../../ports/child_process.ts";
import type { Clock } from "../../ports/clock.ts";
import { onAbort } from "../../support/abort.ts";
import { DureError } from "../../support/errors.ts";
import type { Link } from "./link.ts";
import { type Login, logIn } from "./login.ts";
import { NetworkError } from "./login_failure.ts";
import { type LoginKind, sshArguments, type SshTarget } from "./ssh_command.ts";
import { linkFrame, type LinkMessage, outOfPlace, readToLocalEnd } from "./wire.ts";

export interface DialerOptions {
  readonly clock: Clock;
  readonly target: SshTarget;
  readonly startSsh: (args: readonly string[]) => ChildProcess;
}

export interface DialOptions {
  readonly signal: AbortSignal;
  /** Takes each line of ssh's own, which may hold anything. */
  readonly onSshLine: (line: string) => void;
}

/** A link to the far end that runs the command. */
export interface Joined {
  readonly link: Link;
  /** How many of our messages it has. */
  readonly received: number;
}

/** The far end that ran the command is no longer there. */
export class FarEndGoneError extends DureError {
  override name = "FarEndGoneError";
}

/** Makes each link for one command: the first to a new far end, and all others to that one. */
export class Dialer {
  #options: DialerOptions;
  #join: Omit<LinkMessage<"join">, "received"> | undefined;

  constructor(options: DialerOptions) {
    this.#options = options;
  }

  /** Send the command only after this. The far end can then be found again, so it never runs twice. */
  async begin(options: DialOptions): Promise<Joined & Pick<Login, "preamble">> {
    const { link, hello: { address, pid }, version, preamble } = await this.#logIn(
      "first",
      options,
    );
    this.#join = { type: "join", address, pid, version };
    link.send(linkFrame({ ...this.#join, received: 0 }));
    return { link, received: 0, preamble };
  }

  /**
   * @param received How many of the far end's messages we have.
   * @throws {NetworkError}
   * @throws {FarEndGoneError}
   */
  async rejoin(kind: LoginKind, received: number, options: DialOptions): Promise<Joined> {
    const { destination } = this.#options.target;
    await using unlessJoined = new AsyncDisposableStack();
    const link = unlessJoined.use((await this.#logIn(kind, options)).link);
    using _abort = onAbort(options.signal, () => link.close());
    link.send(linkFrame({ ...this.#join!, received }));
    const frame = await link.receive();
    options.signal.throwIfAborted();
    if (!frame) throw new NetworkError(`The link to ${destination} was lost again`);
    const answer = readToLocalEnd(frame);
    if (answer.type === "failed") throw farEndFailed(destination, answer);
    if (answer.type === "gone") {
      throw new FarEndGoneError(
        `The command on ${destination} ended while there was no link: its session was taken over ` +
          "or has ended, or that machine has restarted",
      );
    }
    if (answer.type !== "ack") throw outOfPlace(answer);
    unlessJoined.move();
    return { link, received: answer.received };
  }

  #logIn(kind: LoginKind, { signal, onSshLine }: DialOptions): Promise<Login> {
    const { clock, target, startSsh } = this.#options;
    return logIn(startSsh(sshArguments(target, kind)), { clock, target, signal, onSshLine });
  }
}

export function farEndFailed(destination: string, { reason }: LinkMessage<"failed">): DureError {
  return new DureError(`dure on ${destination} could not go on: ${reason}`);
}
