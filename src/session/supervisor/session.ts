import { type Clock, within } from "../../ports/clock.ts";
import { Listeners } from "../../support/listeners.ts";
import { sameSize, type Size } from "../../support/size.ts";
import { HostHandshake } from "../../terminal/host_handshake.ts";
import { ScreenModel } from "../../terminal/screen_model.ts";
import { Terminal } from "../../terminal/terminal.ts";
import type { SupervisorChannel } from "../protocol/channel.ts";
import { STALL_MS } from "../protocol/deadlines.ts";
import type { Message } from "../protocol/messages.ts";
import { Shell } from "../shell/shell.ts";
import { AttachedTerminal } from "./attached_terminal.ts";
import { EventLog } from "./event_log.ts";
import { FactKeeper } from "./fact_keeper.ts";
import { failureText } from "./failure_text.ts";
import { OwnerInput } from "./owner_input.ts";
import { QueryRouter } from "./query_router.ts";
import { RecordWriter } from "./record_writer.ts";
import { SessionLog } from "./session_log.ts";
import type { SessionParts } from "./session_parts.ts";
import { WatchingTerminal } from "./watching_terminal.ts";

/**
 * - `starting`: the app's first output waits in the pipe for the client that started it.
 * - `running`: the app is being read.
 * - `exited`: its status is in the record, and the session waits to be collected.
 * - `over`: it has been collected, has lingered long enough, or has failed.
 */
type SessionState = "starting" | "running" | "exited" | "over";

const HOUR_MS = 3_600_000;
/** How long an answer waits for the record to agree with it. A slow disk then only delays `list`. */
export const RECORD_WAIT_MS = 2000;

/**
 * One app, and who is looking at it. No method awaits between checking who owns the session and
 * acting on that, which is what makes attaching, displacing and typing atomic.
 */
export class SupervisedSession {
  readonly clock: Clock;
  readonly terminal: Terminal;
  readonly events: EventLog;
  readonly facts: FactKeeper;
  /** Present if `dure shell` started it. */
  readonly shell: Shell | undefined;
  #parts: SessionParts;
  #records: RecordWriter;
  #queries: QueryRouter;
  #log: SessionLog | undefined;
  #size: Size;
  #owner: AttachedTerminal | undefined;
  #ownerInput: OwnerInput;
  #watchers = new Set<WatchingTerminal>();
  #exits = new Listeners<[code: number]>();
  #exitCode: number | undefined;
  #state: SessionState = "starting";
  #exited = Promise.withResolvers<number>();
  #over = Promise.withResolvers<void>();
  #linger: Disposable | undefined;
  #troubles = new Set<string>();
  /** The process must not end before the reason for that is on disk. */
  #noted: Promise<void> | undefined;

  constructor(parts: SessionParts) {
    this.#parts = parts;
    this.#log = parts.log &&
      new SessionLog(
        parts.log,
        parts.clock,
        (error) => this.report("Its log has stopped", failureText(error)),
      );
    this.#size = parts.size;
    this.clock = parts.clock;
    const answer = (reply: string) => void this.terminal.input.answer(reply);
    this.#queries = new QueryRouter(parts.clock, answer);
    this.#records = new RecordWriter(
      parts,
      (reason) => this.report('Its record could not be updated, so "dure list" may lag', reason),
    );
    const model = new ScreenModel({
      size: parts.size,
      scrollback: parts.scrollback,
      load: parts.loadScreen,
      onFailure: (error) =>
        this.report(
          "Its screen model failed, so earlier output cannot be shown",
          failureText(error),
        ),
    });
    const handshake = new HostHandshake(answer, parts.banner !== undefined);
    const terminal = this.terminal = new Terminal({
      app: parts.app,
      model,
      clock: parts.clock,
      onQuery: (query) => this.#queries.asked(query, this.#owner?.state === "live"),
      filter: (chunk) => handshake.filter(chunk),
      gathersFloods: true,
      markSignature: parts.shell?.signature,
    });
    this.shell = parts.shell &&
      new Shell(terminal, parts.shell.dialect, parts.app.consoleHost?.kind);
    this.#ownerInput = new OwnerInput(terminal);
    terminal.output.add((chunk) => this.#distribute(chunk));
    this.events = new EventLog(terminal);
    this.facts = new FactKeeper(terminal, parts.host, parts.record);
    terminal.disconnects.add(() => {
      this.report("The app was ended", "its console host had gone");
      terminal.hangUp();
    });
    terminal.exits.add(() => this.#publishExit(terminal.status!.code));
    terminal.failures.add((error) => {
      if (this.isOver) return;
      this.report("It was ended because its console failed", failureText(error));
      this.#end();
    });
  }

  get id(): number {
    return this.#records.record.id;
  }

  get exitCode(): number | undefined {
    return this.#exitCode;
  }

  /** Resolves with the app's status once that is in the record. */
  get exited(): Promise<number> {
    return this.#exited.promise;
  }

  get isAttached(): boolean {
    return this.#owner !== undefined;
  }

  get isOver(): boolean {
    return this.#state === "over";
  }

  get over(): Promise<void> {
    return this.#over.promise;
  }

  /** The addresses of the sessions that it is being shown in. */
  get shownIn(): string[] {
    return [this.#owner, ...this.#watchers].flatMap((client) => client?.within ?? []);
  }

  onExit(listener: (code: number) => void): Disposable {
    if (this.#exitCode !== undefined) listener(this.#exitCode);
    return this.#exits.add(listener);
  }

  /**
   * Starts to read the app. Until then its first output waits in the pipe, so the client that
   * started it gets those very bytes, and an app that ends at once is still there to attach to.
   */
  begin(): void {
    if (this.#state !== "starting") return;
    this.#state = "running";
    if (this.#parts.banner) this.terminal.show(this.#parts.banner.bytes);
    this.terminal.start();
  }

  /** Makes `channel` the owner, in place of any other. The model must be current. */
  attach(channel: SupervisorChannel, request: Message<"attach">): AttachedTerminal {
    const { clock, model } = this.terminal;
    const attached = new AttachedTerminal({
      channel,
      clock,
      model,
      within: request.within,
      onFreeze: () => (this.#queries.terminalSilent(), this.#ownerInput.freeze()),
      onWake: () => this.#ownerInput.arrive(),
    });
    this.#acknowledge(channel);
    this.facts.markSeen();
    this.#setOwner(attached, "displaced");
    this.resize(attached, request.size);
    attached.restore({ content: request.restore, history: request.history });
    this.#ownerInput.arrive();
    if (this.#exitCode !== undefined) attached.showExit(this.#exitCode);
    this.begin();
    return attached;
  }

  /** For a client that has gone. */
  release(attached: AttachedTerminal): void {
    if (attached === this.#owner) this.#setOwner(undefined);
  }

  /** Sends the owner away. Resolves once the record says so, with whether there was one. */
  async detach(): Promise<boolean> {
    const wasAttached = this.isAttached;
    await within(this.clock, RECORD_WAIT_MS, this.#setOwner(undefined, "detached"));
    return wasAttached;
  }

  /** The model must be ready. Dispose of `scope` when the client has gone. */
  watch(
    channel: SupervisorChannel,
    request: Message<"watch">,
    scope: DisposableStack,
  ): WatchingTerminal {
    this.#acknowledge(channel);
    const watcher = new WatchingTerminal(
      { channel, terminal: this.terminal, size: request.size },
      request.within,
    );
    this.#watchers.add(scope.use(watcher));
    scope.defer(() => this.#watchers.delete(watcher));
    scope.use(this.onExit((code) => watcher.showExit(code)));
    return watcher;
  }

  /** Resolves when the console has taken the input. What a displaced client types is dropped. */
  async type(from: AttachedTerminal, bytes: Uint8Array): Promise<void> {
    if (from === this.#owner) await this.#ownerInput.type(bytes);
  }

  /** The model must be current, or the query may not be known yet. */
  reply(from: AttachedTerminal, text: string): void {
    if (from !== this.#owner) return;
    this.terminal.model.use((screen) => screen.learnReply(text));
    this.#queries.replied(text);
  }

  /** The model must be ready. */
  describe(from: AttachedTerminal, replies: readonly string[]): void {
    // What a terminal said just before it left still describes the last terminal.
    if (from === (this.#owner ?? from)) this.#ownerInput.describe(replies);
  }

  resize(from: AttachedTerminal, size: Size): void {
    try {
      if (from === this.#owner) this.setSize(size);
    } catch {
      // The app has ended, or keeps its size. Neither is a reason to turn a client away.
    }
  }

  setSize(size: Size): void {
    if (!sameSize(size, this.#size)) this.terminal.resize(this.#size = size);
  }

  /** @throws {DureError} If the name is taken, or the record cannot be written. */
  rename(name: string): Promise<void> {
    return this.#records.rename(name);
  }

  /** Lets a session go whose status has reached someone. */
  collect(): void {
    if (this.#state === "exited") this.#end();
  }

  /** Tells the user of a fault that the session has survived, once for each kind. */
  report(trouble: string, reason: string): void {
    if (this.#troubles.has(trouble)) return;
    this.#troubles.add(trouble);
    const { id, warnings } = this.#records.record;
    const text = `${trouble}: ${reason}`;
    this.#owner?.warn(text);
    this.#records.update({ warnings: [...warnings, text] });
    this.#noted = this.#parts.store.noteFailure(`Session ${id}: ${text}`);
  }

  /** Frees the app and the id, whatever fails. */
  async free(): Promise<void> {
    this.#linger?.[Symbol.dispose]();
    this.#queries.terminalGone();
    const { id } = this.#records.record;
    for (const step of [() => this.terminal.close(), () => this.#records.remove()]) {
      await step().catch((error) =>
        this.#parts.store.noteFailure(`Session ${id} did not end cleanly: ${failureText(error)}`)
      );
    }
    await this.#noted;
  }

  /**
   * Resolves when every terminal has taken the status or has gone. One that is frozen would
   * otherwise wake to a closed pipe, and report a dead supervisor in place of the app's exit.
   */
  async flush(): Promise<void> {
    if (this.#exitCode === undefined) return;
    const sent = [this.#owner?.done, ...this.#watchers.values().map((each) => each.flushed())];
    const limit = Math.max(this.#parts.lingerHours * HOUR_MS, STALL_MS);
    await within(this.clock, limit, Promise.all(sent));
  }

  /** Call it last, so that no client waits for a slow disk. */
  async closeLog(): Promise<void> {
    await this.#log?.close().catch((error) =>
      this.#parts.store.noteFailure(`Session ${this.id}: ${failureText(error)}`)
    );
  }

  #acknowledge(channel: SupervisorChannel): void {
    const { id, warnings } = this.#records.record;
    channel.send({ type: "attached", id, warnings: [...warnings] });
  }

  #setOwner(owner: AttachedTerminal | undefined, why?: "displaced" | "detached"): Promise<void> {
    if (this.#owner) this.events.add({ type: "detached" });
    if (owner) this.events.add({ type: "attached" });
    this.#owner?.dismiss(why);
    this.#ownerInput.leave();
    this.#queries.terminalGone();
    this.#owner = owner;
    return this.#records.update({ attached: owner !== undefined });
  }

  async #publishExit(code: number): Promise<void> {
    // If closing fails, `free` tries again. The status must be reported either way.
    await this.terminal.close().catch(() => {});
    await this.#log?.finish();
    // The record first, so that whoever hears of the exit finds it in the list.
    await within(this.clock, RECORD_WAIT_MS, this.#records.update({ exitCode: code }));
    this.#state = "exited";
    this.#exitCode = code;
    this.#owner?.showExit(code);
    this.events.add({ type: "exited", exitCode: code });
    this.#exits.notify(code);
    this.#exited.resolve(code);
    this.#linger = this.clock.after(this.#parts.lingerHours * HOUR_MS, () => this.#end());
  }

  #distribute(chunk: Uint8Array): void {
    // The attached terminal first, so that neither the log nor the model delays what the user sees.
    this.#owner?.show(chunk);
    this.#log?.append(chunk);
    const caughtUp = this.#owner?.caughtUp();
    if (!caughtUp) return;
    // Backpressure: the app is read again when the client has taken this.
    const hold = this.terminal.hold();
    caughtUp.then(() => hold[Symbol.dispose]());
  }

  #end(): void {
    this.#state = "over";
    this.events.close();
    this.#over.resolve();
  }
}
