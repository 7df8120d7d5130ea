import type { Modes } from "../screen/frame.ts";
import type { Query } from "../screen/query.ts";
import type { RestoreOptions, Screen, ScreenOptions } from "../screen/screen.ts";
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
  /** Called when the model has failed. Whatever listened to the old one will hear no more. */
  readonly failures: Listeners<[error: DureError]> = new Listeners();
  #options: ScreenModelOptions;
  #size: Size;
  #create: ScreenFactory | undefined;
  #screen: Screen | undefined;
  #isWriting = false;
  #loading: Promise<void> | undefined;
  #waiting: (() => void)[] | undefined = [];
  /** Paints what is left of the last restore, which has to happen before the screen changes. */
  #finishRestore: (() => void) | undefined;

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
  text(options?: { history?: boolean }): string {
    let text = "";
    this.#guard(() => text = this.#screen?.text(options) ?? "");
    return text;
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

  /**
   * The screen as it is now, for use while {@link isCurrent}. Each piece is painted when it is asked
   * for, so the terminal takes in one while the next is made. There are none if there has been no
   * output, and no more once the model fails.
   */
  restore(options: RestoreOptions): Iterator<Uint8Array, undefined> {
    let pieces: IteratorObject<Uint8Array> = [].values();
    if (!this.#waiting) this.#apply((screen) => pieces = screen.restoreInPieces(options));
    this.#finishRestore = () => pieces = pieces.toArray().values();
    return {
      next: () => {
        let result: IteratorResult<Uint8Array, undefined> = { done: true, value: undefined };
        this.#guard(() => result = pieces.next() as typeof result);
        return result;
      },
    };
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
    this.#apply(step);
    this.#isWriting = false;
    notifyApart(() => this.changes.notify());
  }

  #apply(step: (screen: Screen) => void): void {
    if (this.#waiting) return;
    this.#guard(() => {
      const finishRestore = this.#finishRestore;
      this.#finishRestore = undefined;
      finishRestore?.();
    });
    this.#guard(() => this.#screen && step(this.#screen));
  }

  #guard(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.#options.onFailure?.(error);
      this.#replaceScreen(this.#size);
      this.failures.notify(modelFailed());
    }
  }

  #replaceScreen(size: Size): void {
    this.#screen = undefined;
    try {
      const onQuery = (query: Query) => notifyApart(() => this.queries.notify(query));
      this.#screen = this.#create?.({ size, scrollback: this.#options.scrollback, onQuery });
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
