import type { Frame } from "../../screen/frame.ts";
import { formatSize, type Size } from "../../support/size.ts";
import type { Rectangle } from "../../terminal/locate/screen_copy.ts";
import type { WantedCursor } from "../check/checks.ts";
import { FileArea, ScreenArea, TextArea } from "./areas.ts";
import { type CallOptions, type InputOptions, stepOptions } from "./arguments.ts";
import { MouseTarget } from "./locators.ts";
import type { TestRun } from "./test_run.ts";

/**
 * An app under test, and its screen. Each input waits until the app has dealt with the one before.
 * Each `expect…` passes when it holds after the app has taken all input, and goes on holding for
 * `settleMs`. Otherwise it throws an `ExpectationError`, and a bad argument a `UsageError`.
 */
export class TestApp extends ScreenArea implements AsyncDisposable {
  /** All that has scrolled off the screen, and then the screen. */
  readonly history: TextArea;
  readonly title: TextArea;
  #run: TestRun;

  constructor(run: TestRun) {
    super(run);
    this.#run = run;
    this.history = new TextArea(run, "history");
    this.title = new TextArea(run, "title");
  }

  /** The app's working directory. */
  get directory(): string {
    return this.#run.app.directory;
  }

  /** Types the text, in which `\n` presses Enter. */
  async type(text: string, options?: InputOptions): Promise<void> {
    await this.#run.step({ ...stepOptions(options), text });
  }

  async paste(paste: string, options?: InputOptions): Promise<void> {
    await this.#run.step({ ...stepOptions(options), paste });
  }

  /** Presses a key such as `"Control+s"`, or each of a list in turn. */
  async press(keys: string | readonly string[], options?: InputOptions): Promise<void> {
    await this.#run.step({ ...stepOptions(options), [Array.isArray(keys) ? "keys" : "key"]: keys });
  }

  async resize(size: Size | string, options?: InputOptions): Promise<void> {
    await this.#run.step({ ...stepOptions(options), resize: writtenSize(size) });
  }

  region(rectangle: Rectangle): ScreenArea {
    return new ScreenArea(this.#run, rectangle ?? {});
  }

  cell(column: number, row: number): MouseTarget {
    return new MouseTarget(this.#run, { column, row });
  }

  /** The path counts from the app's working directory. */
  file(path: string): FileArea {
    return new FileArea(this.#run, path);
  }

  async expectCursor(cursor: WantedCursor, options?: CallOptions): Promise<void> {
    await this.#run.step({ ...stepOptions(options), cursor });
  }

  /** `"interrupt"` is the status of an app that Ctrl+C ends, on any system. */
  async expectExit(exit: number | "interrupt" = 0, options?: CallOptions): Promise<void> {
    await this.#run.step({ ...stepOptions(options), exit });
  }

  /** The screen's text, once the app has taken all input and `settleMs` has passed. */
  text(): Promise<string> {
    return this.#run.read("text", async (app) => (await app.look((screen) => screen.text()))!);
  }

  /** The same with each cell's style, the cursor and the modes. */
  frame(): Promise<Frame> {
    return this.#run.read("frame", async (app) => (await app.look((screen) => screen.frame()))!);
  }

  /**
   * Watches the app for `settleMs`, ends its process tree, and writes the snapshots it took.
   *
   * @throws {ExpectationError} If it has exited unexpectedly, or has shown text of `never`.
   */
  [Symbol.asyncDispose](): Promise<void> {
    return this.#run[Symbol.asyncDispose]();
  }
}

/** A size as a scenario has it. */
export function writtenSize(size: Size | string | undefined): string | undefined {
  return typeof size === "object" && size !== null ? formatSize(size) : size;
}
