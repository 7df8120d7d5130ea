import { completeEscape } from "../../keys/encode.ts";
import { type Clock, within } from "../../ports/clock.ts";
import type { Log } from "../../ports/folder.ts";
import type { Pseudoconsole } from "../../ports/pseudoconsole.ts";
import { Listeners } from "../../support/listeners.ts";
import { sameSize, type Size } from "../../support/size.ts";
import { AppInput } from "../../terminal/app_input.ts";
import { HostHandshake } from "../../terminal/host_handshake.ts";
import { OutputReader } from "../../terminal/output_reader.ts";
import { type ScreenFactory, ScreenModel } from "../../terminal/screen_model.ts";
import type { SupervisorChannel } from "../protocol/channel.ts";
import { STALL_MS } from "../protocol/deadlines.ts";
import type { Message } from "../protocol/messages.ts";
import type { SessionRecord } from "../store/record.ts";
import type { Store } from "../store/store.ts";
import { AttachedTerminal } from "./attached_terminal.ts";
import type { Banner } from "./banner.ts";
import { type Driven, Driver } from "./driver.ts";
import { failureText } from "./failure_text.ts";
import { QueryRouter } from "./query_router.ts";
import { RecordWriter } from "./record_writer.ts";
import { WatchingTerminal } from "./watching_terminal.ts";

export interface SessionParts {
  readonly clock: Clock;
  readonly store: Store;
  readonly record: SessionRecord;
  readonly app: Pseudoconsole;
  readonly size: Size;
  readonly scrollback: number;
  readonly lingerHours: number;
  readonly log?: Log;
  readonly banner?: Banner;
  readonly loadScreen: () => Promise<ScreenFactory>;
}

const ESCAPE = 0x1b;
const HOUR_MS = 3_600_000;

/**
 * One app, and who is looking at it. No method awaits between checking who owns the session and
 * acting on that, which is what makes attaching, displacing and typing atomic.
 */
export class SupervisedSession implements Driven {
  readonly clock: Clock;
  readonly mirror: ScreenModel;
  readonly input: AppInput;
  readonly driver: Driver;
  #parts: SessionParts;
  #keeper: RecordWriter;
  #queries: QueryRouter;
  #pump: OutputReader;
  #log: Log | undefined;
  #size: Size;
  #owner: AttachedTerminal | undefined;
  #spectators = new Set<WatchingTerminal>();
  #exits = new Listeners<[code: number]>();
  #exitCode: number | undefined;
  #hasBegun = false;
  #isOver = false;
  #over = Promise.withResolvers<void>();
  #linger: Disposable | undefined;
  #troubles = new Set<string>();
  /** The process must not end before the reason for that is on disk. */
  #noted: Promise<void> | undefined;

  constructor(parts: SessionParts) {
    this.#parts = parts;
    this.#log = parts.log;
    this.#size = parts.size;
    this.clock = parts.clock;
    this.#pump = new OutputReader(parts.clock);
    this.input = new AppInput(parts.app, () => this.#pump.noteInput());
    this.#queries = new QueryRouter(parts.clock, (reply) => this.input.answer(reply));
    this.#keeper = new RecordWriter(
      parts.store,
      parts.record,
      (reason) => this.report('Its record could not be updated, so "dure list" may lag', reason),
    );
    this.mirror = new ScreenModel({
      size: parts.size,
      scrollback: parts.scrollback,
      load: parts.loadScreen,
      onQuery: (query) => this.#queries.asked(query, this.#owner?.isFrozen === false),
      onFailure: (error) =>
        this.report(
          "Its screen model failed, so earlier output cannot be shown",
          failureText(error),
        ),
    });
    this.driver = new Driver(this);
  }

  get id(): number {
    return this.#keeper.record.id;
  }

  get exitCode(): number | undefined {
    return this.#exitCode;
  }

  /** Whether it has been collected, has lingered long enough, or has failed. */
  get isOver(): boolean {
    return this.#isOver;
  }

  get over(): Promise<void> {
    return this.#over.promise;
  }

  /** The addresses of the sessions that it is being shown in. */
  get shownIn(): string[] {
    return [this.#owner, ...this.#spectators].flatMap((client) => client?.within ?? []);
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
    if (this.#hasBegun) return;
    this.#hasBegun = true;
    this.#run().catch((error) => {
      this.report("It was ended because its console failed", failureText(error));
      this.#end();
    });
  }

  /** Makes `channel` the owner, in place of any other. The mirror must be current. */
  attach(channel: SupervisorChannel, request: Message<"attach">): AttachedTerminal {
    const { clock, mirror } = this;
    const onFreeze = () => this.#queries.terminalSilent();
    const viewer = new AttachedTerminal({
      channel,
      clock,
      mirror,
      within: request.within,
      onFreeze,
    });
    this.#acknowledge(channel);
    this.#setOwner(viewer, "displaced");
    this.resize(viewer, request.size);
    viewer.restore(request.restore);
    if (this.#exitCode !== undefined) viewer.showExit(this.#exitCode);
    this.begin();
    return viewer;
  }

  /** For a client that has gone. */
  release(viewer: AttachedTerminal): void {
    if (viewer === this.#owner) this.#setOwner(undefined);
  }

  /** Sends the owner away. Resolves once the record says so, with whether there was one. */
  async detach(): Promise<boolean> {
    const wasAttached = this.#owner !== undefined;
    await this.#setOwner(undefined, "detached");
    return wasAttached;
  }

  /** The mirror must be ready. Dispose of `scope` when the client has gone. */
  watch(
    channel: SupervisorChannel,
    request: Message<"watch">,
    scope: DisposableStack,
  ): WatchingTerminal {
    const { clock, mirror } = this;
    this.#acknowledge(channel);
    const spectator = new WatchingTerminal(
      { channel, clock, mirror, size: request.size },
      request.within,
    );
    this.#spectators.add(scope.use(spectator));
    scope.defer(() => this.#spectators.delete(spectator));
    scope.use(this.onExit((code) => spectator.showExit(code)));
    return spectator;
  }

  /** Resolves when the console has taken the input. What a displaced client types is dropped. */
  async type(from: AttachedTerminal, bytes: Uint8Array): Promise<void> {
    if (from !== this.#owner) return;
    const endsInEscape = bytes.at(-1) === ESCAPE || bytes.at(-2) === ESCAPE;
    const modes = endsInEscape ? this.mirror.modes : undefined;
    // Records, not the app's own key protocol: the terminal has already had its say on that.
    const plain = modes && { ...modes, kittyFlags: 0, modifyOtherKeys: 0 };
    await this.input.offer(plain ? completeEscape(new TextDecoder().decode(bytes), plain) : bytes);
  }

  /** The mirror must be current, or the query may not be known yet. */
  reply(from: AttachedTerminal, text: string): void {
    if (from === this.#owner) this.#queries.replied(text);
  }

  resize(from: AttachedTerminal, size: Size): void {
    if (from !== this.#owner || sameSize(size, this.#size)) return;
    this.#size = size;
    this.mirror.resize(size);
    try {
      this.#parts.app.resize(size);
    } catch {
      // The app has ended, or keeps its size. Neither is a reason to turn a client away.
    }
  }

  /** Lets a session go whose status has reached someone. */
  collect(): void {
    if (this.#exitCode !== undefined) this.#end();
  }

  /** Tells the user of a fault that the session has survived, once for each kind. */
  report(trouble: string, reason: string): void {
    if (this.#troubles.has(trouble)) return;
    this.#troubles.add(trouble);
    const { id, warnings } = this.#keeper.record;
    const text = `${trouble}: ${reason}`;
    this.#owner?.warn(text);
    this.#keeper.update({ warnings: [...warnings, text] });
    this.#noted = this.#parts.store.noteFailure(`Session ${id}: ${text}`);
  }

  /** Frees the app and the id, whatever fails. */
  async free(): Promise<void> {
    this.#linger?.[Symbol.dispose]();
    this.#queries.terminalGone();
    const { id } = this.#keeper.record;
    for (const step of [() => this.#parts.app.close(), () => this.#keeper.remove()]) {
      await step().catch((error) =>
        this.#parts.store.noteFailure(`Session ${id} did not end cleanly: ${failureText(error)}`)
      );
    }
    await this.#noted;
  }

  /** Resolves when those who are still looking have been sent all that they will take. */
  async flush(): Promise<void> {
    const lastPictures = Promise.all([...this.#spectators].map((each) => each.flushed()));
    await Promise.all([this.#owner?.caughtUp(), within(this.clock, STALL_MS, lastPictures)]);
  }

  #acknowledge(channel: SupervisorChannel): void {
    const { id, warnings } = this.#keeper.record;
    channel.send({ type: "attached", id, warnings: [...warnings] });
  }

  #setOwner(owner: AttachedTerminal | undefined, why?: "displaced" | "detached"): Promise<void> {
    this.#owner?.dismiss(why);
    this.#queries.terminalGone();
    this.#owner = owner;
    return this.#keeper.update({ attached: owner !== undefined });
  }

  /** In order: the tree ends, the console closes, its output is read, and then there is a status. */
  async #run(): Promise<void> {
    const { app, banner, lingerHours } = this.#parts;
    const opening = new HostHandshake((reply) => this.input.answer(reply), banner?.rows);
    if (banner) this.#distribute(banner.bytes);
    let hasExited = false;
    const output = this.#pump.run(app, (chunk) => this.#distribute(opening.filter(chunk)));
    await Promise.race([output, app.exited.then(() => hasExited = true)]);
    if (!hasExited) this.report("The app was ended", "its console host had gone");
    const [{ code }] = await Promise.all([app.exited, app.hangUp(), output]);
    // The status is worth more than the handles, which `free` tries again.
    await app.close().catch(() => {});
    await this.mirror.ready();

    // The record first, so that whoever hears of the exit finds it in the list.
    await this.#keeper.update({ exitCode: code });
    this.#exitCode = code;
    this.#owner?.showExit(code);
    this.#exits.notify(code);
    this.#linger = this.clock.after(lingerHours * HOUR_MS, () => this.#end());
  }

  #distribute(chunk: Uint8Array): Promise<void> | undefined {
    if (chunk.length === 0) return;
    // The terminal first: nothing else may stand between the app and the user's eyes.
    this.#owner?.show(chunk);
    this.mirror.write(chunk);
    try {
      this.#log?.append(chunk);
    } catch (error) {
      this.#log = undefined;
      this.report("Its log has stopped", failureText(error));
    }
    return this.#owner?.caughtUp();
  }

  #end(): void {
    this.#isOver = true;
    this.#over.resolve();
  }
}
