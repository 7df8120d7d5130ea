// The places that a test can check.

import { fromFileUrl } from "@std/path";
import { UsageError } from "../../support/errors.ts";
import type { Rectangle } from "../../terminal/locate/screen_copy.ts";
import type { TextPlace } from "../check/checks.ts";
import type { WantedStyle } from "../check/style.ts";
import {
  type CallOptions,
  type SnapshotOptions,
  soughtAs,
  stepOptions,
  type TextOptions,
  type TextOrPattern,
} from "./arguments.ts";
import { Locator } from "./locators.ts";
import type { TestRun } from "./test_run.ts";

/** Something that holds text: the screen or a part of it, the history, the title, or a file. */
export class TextArea<Options extends CallOptions = CallOptions> {
  #run: TestRun;
  #place: TextPlace | undefined;

  constructor(run: TestRun, place: TextPlace | undefined) {
    this.#run = run;
    this.#place = place;
  }

  /** `count` is how many times it must be there. The default is at least once. */
  async expectText(text: TextOrPattern, options?: Options & { count?: number }): Promise<void> {
    await this.#run.step({ ...stepOptions(options), ...soughtAs("expect", text), in: this.#place });
  }

  async expectNoText(text: TextOrPattern, options?: Options): Promise<void> {
    const sought = soughtAs("expectNot", text);
    await this.#run.step({ ...stepOptions(options), ...sought, in: this.#place });
  }
}

/** A file that the app writes. */
export class FileArea extends TextArea {
  #run: TestRun;
  #path: string;

  constructor(run: TestRun, path: string) {
    super(run, { file: path });
    this.#run = run;
    this.#path = path;
  }

  async expectExists(options?: CallOptions): Promise<void> {
    await this.#run.step({ ...stepOptions(options), expectFile: this.#path });
  }

  async expectMissing(options?: CallOptions): Promise<void> {
    await this.#run.step({ ...stepOptions(options), expectNoFile: this.#path });
  }
}

/** The screen, or a rectangle of it. */
export class ScreenArea extends TextArea<TextOptions> {
  #run: TestRun;
  #rectangle: Rectangle | undefined;

  constructor(run: TestRun, rectangle?: Rectangle) {
    super(run, rectangle);
    this.#run = run;
    this.#rectangle = rectangle;
  }

  getByText(text: TextOrPattern): Locator {
    return new Locator(this.#run, text, this.#rectangle);
  }

  /** Every cell must have the style. */
  async expectStyle(style: WantedStyle, options?: CallOptions): Promise<void> {
    await this.#run.step({ ...stepOptions(options), expectStyle: style, in: this.#rectangle });
  }

  /** It must equal the `.snap` file. When updating, that is written as the app is closed. */
  async expectSnapshot(file: string | URL, options?: SnapshotOptions): Promise<void> {
    const path = file instanceof URL ? fromFileUrl(file) : file;
    // Updating replaces the file, which must not cost a source file.
    const [, name] = /([^./\\]+)\.snap$/.exec(path) ?? [];
    if (!name) throw new UsageError(`${path} is not a snapshot\nName a file that ends in .snap`);
    await this.#run.step({ ...stepOptions(options), snapshot: name, in: this.#rectangle }, path);
  }
}
