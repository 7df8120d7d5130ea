import type { Modes } from "../screen/frame.ts";
import type { AppNotice } from "../screen/notifications.ts";
import type { ScreenPeekOptions } from "../screen/peek.ts";
import type { PromptMark } from "../screen/prompt_marks.ts";
import type { Query } from "../screen/query.ts";
import type { Screen } from "../screen/screen.ts";
import type { RestoreOptions, ScreenOptions } from "../screen/screen_options.ts";
import type { TerminalChange } from "../screen/subscriptions.ts";
import { DureError } from "../support/errors.ts";
import { Listeners } from "../support/listeners.ts";
import type { Size } from "../support/size.ts";

export type ScreenFactory = (options: ScreenOptions) => Screen;

/** The emulator is most of dure's code, so it loads only once the app is on its way. */
export async function loadScreenFactory(): Promise<ScreenFactory> {
  const { Screen } = await import("../screen/screen.ts");
  return (options) => new Screen(options);
}

export interface ScreenModelOptions extends Omit<ScreenOptions, "onQuery"> {
  /** The default is {@link loadScreenFactory}. */
  readonly load?: () => Promise<ScreenFactory>;
  readonly onFailure?: (error: unknown) => void;
}

/**
 * The screen model, kept beside the relay so that it can neither delay nor end it: output that comes
 * before the model has loaded waits for it, and a model that throws is replaced by a blank one.
 */
export class ScreenModel {
  /** Called after each piece of output has had its effect. */
  readonly changes: Listeners = new Listeners();
  /** Called within a write, at each start and end of a synchronized update. */
  readonly updates: Listeners<[isBeginning: boolean]> = new Listeners();
  /** Called within a write, for each query in it. */
  readonly queries: Listeners<[query: Query]> = new Listeners();
  /** Called within a write, for each prompt mark in it. */
  readonly marks: Listeners<[mark: PromptMark]> = new Listeners();
  /** Called within a write, for each bell and notification in it. */
  readonly notices: Listeners<[notice: AppNotice]> = new Listeners();
  /** Called within a write, after each report of a program's status in it. */
  readonly statusReports: Listeners = new Listeners();
  /** Called when the model has failed. Whatever listened to the old one will hear no more. */
  readonly failures: Listeners<[error: DureError]> = new Listeners();
  #options: ScreenModelOptions;
  #size: Size;
  #create: ScreenFactory | undefined;
  #screen: Screen | undefined;
  #isWriting = false;
  #loading: Promise<void> | undefined;
  #waiting: (() => void)[] | undefined = [];

  constructor(options: ScreenModelOptions) {
    this.#options = options;
    this.#size = options.size;
  }

  /** False only while output waits for the model to load. */
  get isCurrent(): boolean {
    return !this.#loading || !this.#waiting;
  }

  /** Whether a piece of output is only partly on the screen, as a listener within a write finds. */
  get isWriting(): boolean {
    return this.#isWriting;
  }

  /** For use once {@link ready} has resolved. */
  get screen(): Screen {
    if (this.#screen) return this.#screen;
    throw modelFailed();
  }

  /** Empty if the model cannot give it: a status or a timeout has to be reported all the same. */
  peek(options?: ScreenPeekOptions): Iterable<string> {
    return this.use((screen) => screen.peek(options)) ?? [];
  }

  /** The input that tells the app of a change of terminal, as far as it has subscribed to that. */
  reportsOf(change: TerminalChange): string {
    return this.use((screen) => screen.reportsOf(change)) ?? "";
  }

  /** Gives the result of `step`, or undefined if the model has yet to load or fails in it. */
  use<T>(step: (screen: Screen) => T): T | undefined {
    try {
      return this.#waiting || !this.#screen ? undefined : step(this.#screen);
    } catch (error) {
      this.#options.onFailure?.(error);
      this.#replaceScreen(this.#size);
      this.failures.notify(modelFailed());
    }
  }

  get scrolled(): number {
    return this.#screen?.scrolled ?? 0;
  }

  get modes(): Modes | undefined {
    return this.#screen?.modes;
  }

  ready(): Promise<void> {
    return this.#loading ??= this.#load(this.#size);
  }

  write(chunk: Uint8Array): void {
    this.ready();
    this.#change((screen) => screen.write(chunk));
  }

  resize(size: Size): void {
    this.#size = size;
    if (!this.#loading) return;
    this.#change((screen) => screen.resize(size));
  }

  /** The screen as it is now, for use while {@link isCurrent}. Empty if there has been no output. */
  restore(options: RestoreOptions): Iterator<Uint8Array> {
    return this.use((screen) => screen.restoreInPieces(options)) ?? [].values();
  }

  async #load(size: Size): Promise<void> {
    try {
      this.#create = await (this.#options.load ?? loadScreenFactory)();
    } catch (error) {
      this.#options.onFailure?.(error);
    }
    this.#replaceScreen(size);
    const waiting = this.#waiting ?? [];
    this.#waiting = undefined;
    for (const step of waiting) step();
  }

  #change(step: (screen: Screen) => void): void {
    if (this.#waiting) return void this.#waiting.push(() => this.#change(step));
    this.#isWriting = true;
    this.use(step);
    this.#isWriting = false;
    notifyApart(() => this.changes.notify());
  }

  #replaceScreen(size: Size): void {
    this.#screen = undefined;
    try {
      const onQuery = (query: Query) => notifyApart(() => this.queries.notify(query));
      this.#screen = this.#create?.({ size, scrollback: this.#options.scrollback, onQuery });
      this.#screen?.onPromptMark((mark) => notifyApart(() => this.marks.notify(mark)));
      this.#screen?.onNotice((notice) => notifyApart(() => this.notices.notify(notice)));
      this.#screen?.onStatusReport(() => notifyApart(() => this.statusReports.notify()));
      this.#screen?.onSynchronizedUpdate((isBeginning) =>
        notifyApart(() => this.updates.notify(isBeginning))
      );
    } catch (error) {
      this.#options.onFailure?.(error);
    }
  }
}

/** A listener's fault is none of the model's, and must not cost the history. It is left uncaught. */
function notifyApart(notify: () => void): void {
  try {
    notify();
  } catch (error) {
    void Promise.reject(error);
  }
}

function modelFailed(): DureError {
  return new DureError('The screen model has failed\nRun "dure doctor" to see why');
}
