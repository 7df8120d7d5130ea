import type { CellPosition, MouseOptions } from "../../keys/mouse.ts";
import { UsageError } from "../../support/errors.ts";
import type { Rectangle } from "../../terminal/locate/screen_copy.ts";
import { regexOf } from "../../terminal/wait/pattern.ts";
import {
  type InputOptions,
  soughtAs,
  stepOptions,
  type TextOptions,
  type TextOrPattern,
} from "./arguments.ts";
import type { TestRun } from "./test_run.ts";

export interface ClickOptions extends InputOptions, MouseOptions {}

type MoveOptions = Omit<ClickOptions, "button">;

/**
 * A place for the mouse. Each action waits until the app listens to the mouse and the place has
 * come to rest, and throws if the place could mean several.
 */
export class MouseTarget {
  #run: TestRun;
  #target: object;

  constructor(run: TestRun, target: CellPosition | object) {
    this.#run = run;
    this.#target = target;
  }

  async click(options?: ClickOptions): Promise<void> {
    await this.#run.step({ ...stepOptions(options), click: this.#target });
  }

  async doubleClick(options?: ClickOptions): Promise<void> {
    await this.#run.step({ ...stepOptions(options), doubleClick: this.#target });
  }

  async hover(options?: MoveOptions): Promise<void> {
    await this.#run.step({ ...stepOptions(options), hover: this.#target });
  }

  async dragTo(end: MouseTarget, options?: ClickOptions): Promise<void> {
    const to = end instanceof MouseTarget ? end.#target : end;
    await this.#run.step({ ...stepOptions(options), drag: this.#target, to });
  }

  /** Turns the wheel down, or up for a negative number. */
  async scroll(notches: number, options?: MoveOptions): Promise<void> {
    await this.#run.step({ ...stepOptions(options), scroll: notches, at: this.#target });
  }
}

/** Text on the screen. It is looked for anew each time that it is used. */
export class Locator extends MouseTarget {
  #run: TestRun;
  #text: TextOrPattern;
  #rectangle: Rectangle | undefined;

  constructor(run: TestRun, text: TextOrPattern, rectangle: Rectangle | undefined) {
    super(run, targetOf(text, rectangle));
    this.#run = run;
    this.#text = text;
    this.#rectangle = rectangle;
  }

  /** One of several matches, in reading order: 0 is the first, and -1 the last. */
  nth(index: number): MouseTarget {
    if (!Number.isInteger(index)) throw new UsageError(`${index} is not a whole number`);
    return new MouseTarget(this.#run, { ...targetOf(this.#text, this.#rectangle), nth: index });
  }

  expectVisible(options?: TextOptions): Promise<void> {
    return this.#expect("expect", options);
  }

  expectHidden(options?: TextOptions): Promise<void> {
    return this.#expect("expectNot", options);
  }

  expectCount(count: number, options?: TextOptions): Promise<void> {
    if (count === 0) return this.expectHidden(options);
    return this.#expect("expect", options, { count: count ?? null });
  }

  async #expect(key: string, options: TextOptions | undefined, more = {}): Promise<void> {
    const sought = soughtAs(key, this.#text);
    await this.#run.step({ ...stepOptions(options), ...sought, ...more, in: this.#rectangle });
  }
}

function targetOf(text: TextOrPattern, rectangle: Rectangle | undefined): object {
  return { ...text instanceof RegExp ? { regex: regexOf(text) } : { text }, in: rectangle };
}
