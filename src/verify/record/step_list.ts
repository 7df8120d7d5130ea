/** The user's inputs as the steps that a person would write for them. */
import { formatKey } from "../../keys/chord.ts";
import type { CellPosition, MouseReport } from "../../keys/mouse.ts";
import { formatSize } from "../../support/size.ts";
import type { UserInput } from "./input_decoder.ts";

/** A step as it stands in the file. */
export interface WrittenStep {
  text?: string;
  key?: string;
  keys?: string[];
  scroll?: number;
  [other: string]: unknown;
}

/** The most keys, or notches of the wheel, that are put in one step. */
const MAX_RUN = 8;

/** Gathers steps, and joins each input to the step before it where one step can say both. */
export class StepList {
  readonly steps: WrittenStep[] = [];
  #pressed: MouseReport | undefined;
  /** The last step, while nothing waits after it. */
  #open: WrittenStep | undefined;

  /** Adds a step, which no later input is joined to. */
  close(step?: WrittenStep): void {
    if (step) this.steps.push(step);
    this.#open = undefined;
  }

  /** @param isImmediate Whether the input came without a pause after the one before. */
  add(input: UserInput, isImmediate: boolean): void {
    const last = this.#open;
    const line = last?.text?.endsWith("\n") ? undefined : last?.text;
    if ("text" in input) this.#put({ text: (line ?? "") + input.text }, line !== undefined);
    else if ("paste" in input) this.#put({ paste: input.paste });
    else if ("resize" in input) this.#put({ resize: formatSize(input.resize) }, !!last?.resize);
    else if ("mouse" in input) this.#addMouse(input.mouse, isImmediate);
    else {
      const key = formatKey(input.key);
      const keys = last?.keys ?? (last?.key ? [last.key] : []);
      if (key === "Enter" && line !== undefined) this.#put({ text: `${line}\n` }, true);
      else if (keys.length === 0 || keys.length >= MAX_RUN) this.#put({ key });
      else this.#put({ keys: [...keys, key] }, true);
    }
  }

  #addMouse(report: MouseReport, isImmediate: boolean): void {
    const { action } = report;
    const cell = cellOf(report);
    // Every gesture starts with a move to its place.
    if (this.#open?.hover) {
      this.steps.pop();
      this.#open = undefined;
    }
    const last = this.#open;
    if (action === "move") this.#put({ hover: cell });
    else if (action === "press") this.#pressed = report;
    else if (action === "release" && this.#pressed) {
      const [from, options] = [cellOf(this.#pressed), optionsOf(this.#pressed)];
      const click = { click: cell, ...options };
      this.#pressed = undefined;
      if (!same(from, cell)) this.#put({ drag: from, to: cell, ...options });
      else if (isImmediate && same(last, click)) this.#put({ doubleClick: cell, ...options }, true);
      else this.#put(click);
    } else if (action === "wheel up" || action === "wheel down") {
      const notch = { scroll: action === "wheel up" ? -1 : 1, at: cell, ...optionsOf(report) };
      const sum = (last?.scroll ?? 0) + notch.scroll;
      const goesOn = last?.scroll && Math.abs(sum) <= MAX_RUN &&
        same({ ...last, scroll: Math.sign(last.scroll) }, notch);
      this.#put(goesOn ? { ...notch, scroll: sum } : notch, Boolean(goesOn));
    }
  }

  #put(step: WrittenStep, replacesLast = false): void {
    if (replacesLast) this.steps.pop();
    this.steps.push(this.#open = step);
  }
}

function cellOf({ column, row }: CellPosition): CellPosition {
  return { column, row };
}

function optionsOf({ button = "left", modifiers = [] }: MouseReport): WrittenStep {
  return { ...button !== "left" && { button }, ...modifiers.length > 0 && { modifiers } };
}

function same(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
