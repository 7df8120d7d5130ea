import { sizeOf } from "../../console/console_checks.ts";
import { LATE, within } from "../../ports/clock.ts";
import { DureError } from "../../support/errors.ts";
import type { Size } from "../../support/size.ts";
import type { ClientChannel } from "../protocol/channel.ts";
import { PROMPT_MS, STARTUP_MS } from "../protocol/deadlines.ts";
import type { SessionRecord } from "../store/record.ts";
import type { AttachOptions } from "./attach.ts";
import { collect, lostSupervisor, requireProtocol } from "./connect.ts";
import type { Context } from "./context.ts";
import { enclosingAddress } from "./nesting.ts";
import { type Ending, relay, type Switching } from "./relay.ts";
import { notResponding } from "./requests.ts";

/** The user's terminal's place in one session. */
export class Attachment {
  #context: Context;
  #channel: ClientChannel;
  #options: AttachOptions;
  /** The size that the supervisor has been told. */
  #size: Size;
  #isReturning = false;

  private constructor(
    context: Context,
    readonly record: SessionRecord,
    channel: ClientChannel,
    options: AttachOptions,
  ) {
    this.#context = context;
    this.#channel = channel;
    this.#options = options;
    this.#size = sizeOf(options.console);
  }

  /** Resolves once the session has accepted. If it does not, `channel` is closed. */
  static async open(
    context: Context,
    record: SessionRecord,
    channel: ClientChannel,
    options: AttachOptions,
  ): Promise<Attachment> {
    await using unlessOpen = new AsyncDisposableStack();
    const attachment = new Attachment(context, record, unlessOpen.use(channel), options);
    await attachment.#join();
    unlessOpen.move();
    return attachment;
  }

  /** Takes the console over until the session or the user ends that. */
  async show(): Promise<Ending | Switching> {
    const { console, mode, keysOf, onWarning } = this.#options;
    const ending = await relay({
      ...{ channel: this.#channel, console, clock: this.#context.host.clock, onWarning },
      size: this.#size,
      keys: keysOf?.(this.record) ?? {},
      readOnly: mode === "watch",
      isReturning: this.#isReturning,
      protocolVersion: this.record.protocolVersion!,
    });
    if (ending.kind === "exited" && ending.wasSeen) await collect(this.#context, this.#channel);
    return ending;
  }

  /** Tells the supervisor where a switch has ended, for the `dure switch` that may be waiting. */
  async reportSwitch(at: SessionRecord, failure: string | undefined): Promise<void> {
    const sent = this.#channel.send({ type: "switched", at: at.address, failure });
    await within(this.#context.host.clock, PROMPT_MS, sent);
  }

  /** Ends a pause, ahead of the next {@link show}. */
  comeBack(): void {
    this.#isReturning = true;
    this.#channel.send({ type: "resize", size: this.#size = sizeOf(this.#options.console) });
    this.#channel.send({ type: "back", leads: true });
  }

  close(): Promise<void> {
    return this.#channel.close();
  }

  async #join(): Promise<void> {
    const { record } = this;
    const { console, mode, share, history, onAttached } = this.#options;
    if (history !== undefined) requireProtocol(record, 101, "leave out history");
    if (share) requireProtocol(record, 102, "be shared");
    const request = { size: this.#size, within: enclosingAddress(this.#context, console) };
    this.#channel.send(
      mode === "watch"
        ? { type: "watch", ...request }
        : { type: "attach", restore: mode === "restore", history, share, ...request },
    );

    const reply = await within(this.#context.host.clock, STARTUP_MS, this.#channel.receive());
    if (reply === LATE) throw notResponding(record.id);
    if (reply?.type !== "attached") {
      throw lostSupervisor(record.id, reply?.type === "failed" ? reply.reason : undefined);
    }
    if (reply.id !== record.id) {
      throw new DureError(`The pipe of session ${record.id} leads to session ${reply.id}`);
    }
    onAttached(record, reply.warnings);
  }
}
