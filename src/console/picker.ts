// Lets the user choose a line of a table, on the alternate screen.

import { formatKey } from "../keys/chord.ts";
import { decodeKey, type Pressed } from "../keys/decode_key.ts";
import { sequenceAt } from "../keys/input_scanner.ts";
import { type Clock, RestartableTimer } from "../ports/clock.ts";
import type { Console, RawConsole } from "../ports/console.ts";
import { AUTOWRAP, CURSOR_VISIBLE } from "../screen/mode_table.ts";
import { CSI, moveTo, RESET_PEN, setMode } from "../screen/sequences.ts";
import { type Choice, ChoiceList } from "./choice_list.ts";
import { sizeOf } from "./console_checks.ts";
import { readTerminal } from "./terminal_input.ts";

export const REFRESH_MS = 2000;
const MARKER_WIDTH = 2;
/** The filter, the headings, the note and the hint. */
const FIXED_ROWS = 4;
const HINT = "Arrows move, typing filters, Enter chooses, Esc cancels";

export interface PickerTable<T> {
  readonly headings: string;
  readonly choices: readonly Choice<T>[];
  /** Shown below the table until a key is pressed. It must hold no control character. */
  readonly message?: string;
}

export interface PickerOptions<T> {
  readonly console: Console;
  readonly clock: Clock;
  readonly question: string;
  /** Gives lines of at most `width` cells. It is called again after a resize, and now and then. */
  load(width: number): Promise<PickerTable<T>>;
}

/** Undefined if the user cancels. The terminal's main screen is left as it was. */
export async function pick<T>(options: PickerOptions<T>): Promise<T | undefined> {
  const raw = options.console.takeOver();
  await using cleanup = new AsyncDisposableStack();
  cleanup.defer(() => raw.release());
  const setModes = (on: boolean) =>
    raw.write(setMode("?1049", on) + setMode(AUTOWRAP, !on) + setMode(CURSOR_VISIBLE, !on));
  setModes(true);
  cleanup.defer(() => setModes(false));
  return await cleanup.use(new Picker(raw, options)).run();
}

class Picker<T> implements Disposable {
  #raw: RawConsole;
  #options: PickerOptions<T>;
  #list = new ChoiceList<T>();
  #table: PickerTable<T> = { headings: "", choices: [] };
  #hasHadKey = false;
  #refresh: RestartableTimer;
  #isOver = false;
  #result = Promise.withResolvers<T | undefined>();

  constructor(raw: RawConsole, options: PickerOptions<T>) {
    this.#raw = raw;
    this.#options = options;
    this.#refresh = new RestartableTimer(
      options.clock,
      () => void this.#load().catch(this.#result.reject),
    );
  }

  async run(): Promise<T | undefined> {
    // Keys that are typed ahead wait for the table that they are meant for.
    await this.#load();
    readTerminal(this.#raw, this.#options.clock, {}, {
      onPiece: ({ kind, text }) => kind === "input" && this.#type(text),
      onResize: () => this.#refresh.restart(0),
      onBurst() {},
    }).then(() => this.#end(undefined), this.#result.reject);
    return await this.#result.promise;
  }

  [Symbol.dispose](): void {
    this.#isOver = true;
    this.#refresh[Symbol.dispose]();
  }

  async #load(): Promise<void> {
    const { load, console } = this.#options;
    const table = await load(Math.max(sizeOf(console).columns - MARKER_WIDTH, 1));
    if (this.#isOver) return;
    this.#table = table;
    this.#list.replace(table.choices);
    this.#draw();
    this.#refresh.restart(REFRESH_MS);
  }

  #type(text: string): void {
    for (let at = 0, sequence; at < text.length && !this.#isOver; at += sequence.length) {
      sequence = sequenceAt(text, at) ?? String.fromCodePoint(text.codePointAt(at)!);
      for (const pressed of decodeKey(sequence)) this.#press(pressed);
    }
    if (!this.#isOver) this.#draw();
  }

  #press(pressed: Pressed): void {
    const list = this.#list;
    this.#hasHadKey = true;
    if ("text" in pressed) {
      if (!/\p{Cc}/u.test(pressed.text)) list.filter += pressed.text;
      return;
    }
    switch (formatKey(pressed.key)) {
      case "Enter":
        return list.selected && this.#end(list.selected.value);
      case "Escape":
      case "Control+c":
        return this.#end(undefined);
      case "ArrowUp":
      case "Control+p":
        return list.move(-1);
      case "ArrowDown":
      case "Control+n":
        return list.move(1);
      case "PageUp":
        return list.move(-this.#pageRows);
      case "PageDown":
        return list.move(this.#pageRows);
      case "Space":
        return void (list.filter += " ");
      case "Backspace":
      case "Control+h":
        return void (list.filter = list.filter.replace(/.$/u, ""));
    }
  }

  #end(value: T | undefined): void {
    this.#isOver = true;
    this.#result.resolve(value);
  }

  get #pageRows(): number {
    return Math.max(sizeOf(this.#options.console).rows - FIXED_ROWS, 1);
  }

  #draw(): void {
    const { shown, selected, filter } = this.#list;
    const { columns, rows } = sizeOf(this.#options.console);
    const message = this.#hasHadKey ? undefined : this.#table.message;
    const pageRows = this.#pageRows;
    const top = Math.floor(Math.max(shown.indexOf(selected!), 0) / pageRows) * pageRows;
    const count = shown.length > pageRows ? ` (${shown.length} in all)` : "";
    const lines = [
      `${this.#options.question}${count} ${filter}${CSI}7m ${RESET_PEN}`,
      " ".repeat(MARKER_WIDTH) + this.#table.headings,
      ...shown.slice(top, top + pageRows).map((each) =>
        each === selected ? `${CSI}1;7m>${RESET_PEN} ${each.line}` : `  ${each.line}`
      ),
      message ?? (shown.length === 0 ? "Nothing matches" : selected?.note ?? ""),
      `${CSI}2m${HINT.slice(0, columns)}${RESET_PEN}`,
    ];
    // Row by row, since erasing the screen first would flicker.
    const output = Array.from(
      { length: rows },
      (_, row) => `${moveTo(0, row)}${CSI}K${lines[row] ?? ""}`,
    );
    this.#raw.write(output.join(""));
  }
}
