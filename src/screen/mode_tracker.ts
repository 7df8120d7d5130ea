// deno-lint-ignore-file no-control-regex
import { MAX_SIDE } from "../support/size.ts";
import { ASCII_CHARSETS, changeCharsets, SHIFTS } from "./charsets.ts";
import { MAX_SEQUENCE_LENGTH } from "./limits.ts";
import { ModeState } from "./mode_state.ts";
import { ORIGIN, SIDE_MARGINS } from "./mode_table.ts";
import {
  CSI,
  ESC,
  hyperlink,
  protection,
  RESET_PEN,
  RESTORE_CURSOR,
  SAVE_CURSOR,
  setMode,
} from "./sequences.ts";
import { UnfinishedSequence } from "./unfinished_sequence.ts";

/**
 * The complete sequences that can change what is tracked. Colours and cursor movement, which make
 * up a flood, do not match, so a flood never leaves the regular expression engine.
 */
const TRACKED = new RegExp(
  [
    /\x1b\[([<=>?]?)([\d;\0-\r]*)([hlrstug]|(?<=>[\d;]{0,8})[mn]|!p|[ "]q|\*x)/,
    /\x1b\](\d+)(?:;([^\x07\x18\x1a\x1b]*))?(?:\x07|(?=\x1b))/,
    /\x1b([78=>noHc]|#8|[()*+][0-~])/,
    /([\x0e\x0f])/,
    // Any other string, only so that a shift inside it is passed over.
    /\x1b\][^\x07\x18\x1a\x1b]*|\x1b[PX^_][^\x18\x1a\x1b]*/,
  ].map((pattern) => pattern.source).join("|"),
  "g",
);

const UNFINISHED = /^\x1b(?:[ -/]*|\[[ -?\0-\r]*|\][^\x07\x18\x1a]*|[PX^_][^\x18\x1a]*)$/;

/** Among a sequence's parameters, a terminal carries these out and goes on with the sequence. */
const CONTROLS = /[\0-\r]/g;

/** A colour or attribute sequence, at one given place. */
const PEN_CHANGE = /\x1b\[[\d;:\0-\r]*m/y;

/** Makes a terminal abandon the sequence that it is in. */
const CANCEL = "\x18";

/** Follows the output that a terminal is sent, in order to leave that terminal usable. */
export class ModeTracker {
  #terminal = new TrackedTerminal();

  /** Whether the output so far ends inside a sequence, where nothing else may be put. */
  get isMidSequence(): boolean {
    return this.#terminal.isMidSequence;
  }

  /** Takes note of output, which may be cut anywhere. */
  observe(output: string): void {
    this.#terminal.observe(output);
  }

  /**
   * The output that ends an unfinished sequence and undoes what the app left changed, without
   * erasing anything or moving the main screen's cursor. The tracker then starts afresh.
   */
  leave(): string {
    const terminal = this.#terminal;
    this.#terminal = new TrackedTerminal();
    return terminal.undo();
  }

  /**
   * What to write before and after text of our own, which gets a blank alternate screen and plain
   * keys. The output can then go on. Only the alternate screen's cells and the saved cursor are lost.
   */
  interrupt(): { before: string; after: string } {
    return this.#terminal.interrupt();
  }
}

class TrackedTerminal {
  #unfinished = new UnfinishedSequence();
  #styled = false;
  #linked = false;
  #protected = false;
  #margins = false;
  #tabs = false;
  #state = new ModeState<[styled: boolean, guarded: boolean]>({
    mark: () => [this.#styled, this.#protected],
    returnTo: (pen = [false, false]) => [this.#styled, this.#protected] = pen,
    home() {},
    allowSideMargins() {},
    show() {},
  });

  get isMidSequence(): boolean {
    return this.#unfinished.text !== "";
  }

  observe(output: string): void {
    const text = this.#unfinished.text + output;
    let scanned = 0;
    TRACKED.lastIndex = 0;
    for (let match; (match = TRACKED.exec(text));) {
      this.#notePen(text.slice(scanned, match.index));
      scanned = TRACKED.lastIndex;
      if (match[0].length > MAX_SEQUENCE_LENGTH) continue;
      const [, prefix, parameters, final, command, data = "", escape, shift] = match;
      if (final) this.#csi(prefix + final, parameters.replace(CONTROLS, "").split(";").map(Number));
      else if (command) this.#osc(Number(command), data);
      else if (escape) this.#esc(escape);
      else if (shift) this.#state.shift(SHIFTS.indexOf(shift));
    }
    this.#notePen(text.slice(scanned));
    const last = text.slice(Math.max(text.lastIndexOf(ESC), 0));
    this.#unfinished.set(UNFINISHED.test(last) ? last : "");
  }

  undo(): string {
    const state = this.#state;
    let output = this.#unfinished.text ? CANCEL : "";
    const alternateFlags = state.kitty.alternate.undo();
    if (state.alternate) {
      // Leaving may bring back the saved pen, character sets and origin mode. Terminals differ in
      // which, so both the current and the saved ones are undone.
      const restoresCursor = state.alternate === "?1049";
      const exit = (restoresCursor && state.isOn(ORIGIN) ? setMode(ORIGIN, false) : "") +
        changeCharsets(state.charsets, ASCII_CHARSETS) + setMode(state.alternate, false);
      output += alternateFlags + exit;
      this.#unfinished.set("");
      this.observe(exit);
    } else if (alternateFlags) {
      output += setMode("?1049", true) + alternateFlags + setMode("?1049", false);
    }
    output += state.kitty.main.undo();
    // Resetting origin mode by name homes the cursor, and restoring the cursor would set it again.
    if (state.isOn(ORIGIN)) output += `${CSI}!p`;
    const moving = (this.#margins ? `${CSI}r` : "") + (this.#tabs ? defaultTabStops() : "");
    // Side margins would keep the cursor from reaching the tab stops.
    if (this.#tabs && state.isOn(SIDE_MARGINS)) output += setMode(SIDE_MARGINS, false);
    if (moving) output += SAVE_CURSOR + moving + RESTORE_CURSOR;
    if (this.#styled) output += RESET_PEN;
    if (this.#linked) output += hyperlink(undefined);
    if (this.#protected) output += protection(false);
    return output + changeCharsets(state.charsets, ASCII_CHARSETS) + state.settings("undo");
  }

  interrupt(): { before: string; after: string } {
    const state = this.#state;
    const { text } = this.#unfinished;
    const [enter, exit] = [true, false].map((on) => state.alternate ? "" : setMode("?1049", on));
    const { alternate: flags } = state.kitty;
    const undo = flags.undo() + changeCharsets(state.charsets, ASCII_CHARSETS) + RESET_PEN;
    return {
      before: `${text && CANCEL}${enter}${undo}${state.settings("undo")}${CSI}H${CSI}J`,
      after: flags.replay() + exit + changeCharsets(ASCII_CHARSETS, state.charsets) +
        state.settings("replay") + text,
    };
  }

  /** Only the last change of pen matters, so the search runs from the end. */
  #notePen(text: string): void {
    for (let at = text.length; at > 0 && (at = text.lastIndexOf(ESC, at - 1)) >= 0;) {
      PEN_CHANGE.lastIndex = at;
      const [change] = PEN_CHANGE.exec(text) ?? [];
      if (change) {
        this.#styled = /[1-9]/.test(change);
        return;
      }
    }
  }

  #csi(name: string, parameters: number[]): void {
    if (name === "r") this.#margins = parameters[0] > 1 || parameters[1] > 0;
    else if (name === "g") this.#tabs = true;
    else if (name === '"q') this.#protected = parameters[0] === 1;
    else this.#state.csi(name, parameters);
  }

  #osc(command: number, data: string): void {
    if (command === 8) this.#linked = /;./.test(data);
    else this.#state.osc(command, data);
  }

  #esc(name: string): void {
    if (name === "H") this.#tabs = true;
    if (name === "c") {
      this.#styled = this.#protected = false;
      this.#margins = this.#tabs = false;
    }
    this.#state.esc(name);
  }
}

/** Walks right until any terminal's edge, then clears the stop that was set there. */
function defaultTabStops(): string {
  return `${CSI}3g\r${`${CSI}8C${ESC}H`.repeat(MAX_SIDE / 8)}${CSI}g`;
}
