import { type Clock, within } from "../../ports/clock.ts";
import { HOUR_MS } from "../../support/duration.ts";
import { Listeners } from "../../support/listeners.ts";
import { sameSize, type Size } from "../../support/size.ts";
import { HostHandshake } from "../../terminal/host_handshake.ts";
import { ScreenModel } from "../../terminal/screen_model.ts";
import { Terminal } from "../../terminal/terminal.ts";
import type { SupervisorChannel } from "../protocol/channel.ts";
import { STALL_MS } from "../protocol/deadlines.ts";
import type { Message } from "../protocol/messages.ts";
import { Shell } from "../shell/shell.ts";
import type { AttachedTerminal } from "./attached_terminal.ts";
import { Attachments } from "./attachments.ts";
import { EventLog } from "./event_log.ts";
import { FactKeeper } from "./fact_keeper.ts";
import { failureText } from "./failure_text.ts";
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

/** How long an answer waits for the record to agree with it. A slow disk then only delays `list`. */
export const RECORD_WAIT_MS = 2000;

/** One app, and who is looking at it. */
export class SupervisedSession {
  readonly clock: Clock;
  readonly terminal: Terminal;
  readonly events: EventLog;
  readonly facts: FactKeeper;
  readonly attachments: Attachments;
  /** Present if `dure shell` started it. */
  readonly shell: Shell | undefined;
  #parts: SessionParts;
  #records: RecordWriter;
  #log: SessionLog | undefined;
  #size: Size;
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
      onQuery: (query) => this.attachments.ask(query),
      filter: (chunk) => handshake.filter(chunk),
      gathersFloods: true,
      markSignature: parts.shell?.signature,
    });
    this.shell = parts.shell &&
      new Shell(terminal, parts.shell.dialect, parts.app.consoleHost?.kind);
    this.events = new EventLog(terminal);
    this.facts = new FactKeeper(terminal, parts);
    // It listens first, so that neither the log nor the model delays what the user sees.
    this.attachments = new Attachments({
      terminal,
      facts: this.facts,
      setSize: (size) => this.setSize(size),
      onChange: (type) => {
        this.events.add({ type });
        this.#records.update({ attached: this.isAttached });
      },
    });
    terminal.output.add((chunk) => this.#log?.append(chunk));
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
    return this.attachments.count > 0;
  }

  get isOver(): boolean {
    return this.#state === "over";
  }

  get over(): Promise<void> {
    return this.#over.promise;
  }

  /** The addresses of the sessions that it is being shown in. */
  get shownIn(): string[] {
    return [...this.attachments.all, ...this.#watchers].flatMap(({ within }) => within ?? []);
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

  /** The model must be current, and ready if the terminal shares. */
  attach(channel: SupervisorChannel, request: Message<"attach">): AttachedTerminal {
    this.#acknowledge(channel);
    const attached = this.attachments.add(channel, request);
    this.begin();
    return attached;
  }

  /** Sends terminals away. Resolves once the record says so, with whether there was one. */
  async detach({ leadOnly }: Message<"detach">): Promise<boolean> {
    const { all, lead } = this.attachments;
    const leaving = all.filter((each) => !leadOnly || each === lead);
    this.attachments.remove(leaving, "detached");
    await within(this.clock, RECORD_WAIT_MS, this.#records.update({ attached: this.isAttached }));
    return leaving.length > 0;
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
    for (const { feed } of this.attachments.all) feed.warn(text);
    this.#records.update({ warnings: [...warnings, text] });
    this.#noted = this.#parts.store.noteFailure(`Session ${id}: ${text}`);
  }

  /** Frees the app and the id, whatever fails. */
  async free(): Promise<void> {
    this.#linger?.[Symbol.dispose]();
    this.attachments.lead?.queries.terminalSilent();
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
    // Whoever has collected the session has seen its end, but the others are owed that too.
    for (const attached of this.attachments.all) this.attachments.resume(attached);
    const sent = [
      ...this.attachments.all.map(({ feed }) => feed.done),
      ...this.#watchers.values().map((each) => each.flushed()),
    ];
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

  async #publishExit(code: number): Promise<void> {
    // If closing fails, `free` tries again. The status must be reported either way.
    await this.terminal.close().catch(() => {});
    await this.#log?.finish();
    // The record first, so that whoever hears of the exit finds it in the list.
    await within(this.clock, RECORD_WAIT_MS, this.#records.update({ exitCode: code }));
    this.#state = "exited";
    this.#exitCode = code;
    this.attachments.showExit(code);
    this.events.add({ type: "exited", exitCode: code });
    this.#exits.notify(code);
    this.#exited.resolve(code);
    this.#linger = this.clock.after(this.#parts.lingerHours * HOUR_MS, () => this.#end());
  }

  #end(): void {
    this.#state = "over";
    this.events.close();
    this.#over.resolve();
  }
}
