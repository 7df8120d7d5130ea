import { AppReports } from "./app_reports.ts";
import { ASCII_CHARSETS, type Charsets, DESIGNATORS } from "./charsets.ts";
import { ColorChanges } from "./color_changes.ts";
import type { Modes } from "./frame.ts";
import { KittyStack } from "./kitty_stack.ts";
import {
  ALTERNATE_SCREEN,
  FOCUS_REPORTS,
  KEYPAD,
  MODES,
  MOUSE_ENCODING,
  MOUSE_TRACKING,
  ORIGIN,
  oscSubject,
  SIDE_MARGINS,
} from "./mode_table.ts";
import { PointerShapes } from "./pointer_shapes.ts";
import { CSI, ESC, setMode } from "./sequences.ts";
import { Titles } from "./titles.ts";

export type ScreenName = "main" | "alternate";

/** What modes do to the cursor and the screens. A `Mark` is a cursor position with its pen. */
export interface Device<Mark> {
  mark(): Mark;
  /** Without a mark: home, with the default pen. */
  returnTo(mark: Mark | undefined, origin: boolean): void;
  home(origin: boolean): void;
  /** Side margins have been allowed or forbidden, which clears them either way. */
  allowSideMargins(isAllowed: boolean): void;
  show(screen: ScreenName): void;
}

export interface SavedCursor<Mark> {
  readonly mark: Mark;
  readonly origin: boolean;
  readonly charsets: Charsets;
}

// A sequence is named by its prefix, intermediate and final bytes.

/** The control sequences that {@linkcode ModeState.csi} acts on. */
export const MODE_SEQUENCES: readonly string[] = [
  ...["h", "l", "?h", "?l", "?s", "?r", "s", "u", "t", "!p", " q", "*x"],
  ...[">u", "<u", "=u", ">m", ">n"],
];

/**
 * All of a terminal's state that is not cells, cursor position or pen. The screen model keeps one
 * to replay it on a resume, and the client keeps one to undo it on leaving.
 */
export class ModeState<Mark> {
  #device: Device<Mark>;
  /** Oldest first: of two mouse modes, a terminal obeys the later one that it knows. */
  #changed = new Set<string>();
  /** What XTSAVE has put aside. */
  #savedModes = new Map<string, boolean>();
  #modifyOtherKeys = 0;
  #pointers = new PointerShapes();

  /** The mode by which the alternate screen was entered, while it shows. */
  alternate: string | undefined;
  /** The parameter of the last cursor style sequence; 0 is the user's own style. */
  cursorStyle = 0;
  /** DECSACE: attributes are changed in a rectangle, rather than a stream of cells. */
  changesRectangles = false;
  charsets = ASCII_CHARSETS;
  saved: Partial<Record<ScreenName, SavedCursor<Mark>>> = {};
  kitty = { main: new KittyStack(), alternate: new KittyStack() };
  readonly colors = new ColorChanges();
  readonly titles = new Titles();
  readonly reports = new AppReports();

  constructor(device: Device<Mark>) {
    this.#device = device;
  }

  get screen(): ScreenName {
    return this.alternate ? "alternate" : "main";
  }

  get modes(): Modes {
    const changed = [...this.#changed];
    const latest = <T>(group: Readonly<Record<string, T>>): T | undefined =>
      group[changed.findLast((mode) => mode in group) ?? ""];
    return {
      alternateScreen: this.alternate !== undefined,
      applicationCursorKeys: this.isOn("?1"),
      applicationKeypad: this.isOn(KEYPAD),
      bracketedPaste: this.isOn("?2004"),
      focusReports: this.isOn(FOCUS_REPORTS),
      win32Input: this.isOn("?9001"),
      kittyFlags: this.kitty[this.screen].flags,
      modifyOtherKeys: this.#modifyOtherKeys,
      mouseTracking: latest(MOUSE_TRACKING) ?? "none",
      mouseEncoding: latest(MOUSE_ENCODING) ?? "default",
    };
  }

  isOn(mode: string): boolean {
    return this.#changed.has(mode) !== (MODES[mode]?.initial ?? false);
  }

  csi(name: string, parameters: readonly number[]): void {
    const [first = 0, second = 0] = parameters;
    switch (name) {
      case "h":
      case "l":
      case "?h":
      case "?l":
        for (const mode of parameters) this.#set(name.slice(0, -1) + mode, name.endsWith("h"));
        return;
      case "?s":
        for (const mode of parameters.map((number) => `?${number}`)) {
          if (MODES[mode]) this.#savedModes.set(mode, this.isOn(mode));
        }
        return;
      case "?r":
        for (const mode of parameters.map((number) => `?${number}`)) {
          if (this.#savedModes.has(mode)) this.#set(mode, this.#savedModes.get(mode)!);
        }
        return;
      case "*x":
        if (first <= 2) this.changesRectangles = first === 2;
        return;
      case "s":
        // With side margins on, this sequence sets them instead.
        if (!this.isOn(SIDE_MARGINS)) this.#saveCursor();
        return;
      case "u":
        return this.#restoreCursor();
      case "t":
        // A second parameter of 1 means the icon's name alone.
        if (first === 22 && second !== 1) this.titles.push();
        if (first === 23 && second !== 1) this.titles.pop();
        return;
      case "!p":
        return this.#softReset();
      case " q":
        if (first <= 6) this.cursorStyle = first;
        return;
      case ">u":
        return this.kitty[this.screen].push(first);
      case "<u":
        return this.kitty[this.screen].pop(first || 1);
      case "=u":
        return this.kitty[this.screen].change(first, second);
      case ">m":
      case ">n":
        if (first === 4 || name === ">m" && first === 0 && parameters.length < 2) {
          this.#modifyOtherKeys = name === ">m" ? second : 0;
        }
    }
  }

  esc(name: string): void {
    switch (name) {
      case "7":
        return this.#saveCursor();
      case "8":
        return this.#restoreCursor();
      case "=":
      case ">":
        return this.#set(KEYPAD, name === "=");
      case "n":
      case "o":
        return this.shift(name === "n" ? 2 : 3);
      case "#8":
        this.#record(ORIGIN, false);
        return this.#record(SIDE_MARGINS, false);
      case "c":
        return this.#fullReset();
    }
    const set = DESIGNATORS.indexOf(name[0]);
    if (set >= 0 && name.length === 2) {
      this.charsets = { ...this.charsets, sets: this.charsets.sets.with(set, name[1]) };
    }
  }

  osc(command: number, data: string): void {
    const subject = oscSubject(command, data);
    if (subject === "title") this.titles.set(data);
    else if (subject === "colors") this.colors.apply(command, data);
    else if (subject === "pointer") this.#pointers.apply(data);
    else if (subject) this.reports.apply(subject, command, data);
  }

  /** Puts one of the four character sets in use. */
  shift(active: number): void {
    this.charsets = { ...this.charsets, active };
  }

  /**
   * Gives a fresh terminal this state, or takes it away again. Left out is whatever moves the
   * cursor or belongs to one screen: origin mode, the alternate screen and the kitty flags. So is
   * allowing side margins, which would clear them.
   */
  settings(direction: "replay" | "undo"): string {
    const replay = direction === "replay";
    const parts = [this.colors, this.titles, this.#pointers, this.reports];
    let output = parts.map((part) => part[direction]()).join("");
    if (this.changesRectangles) output += `${CSI}${replay ? 2 : 0}*x`;
    if (this.cursorStyle) output += `${CSI}${replay ? this.cursorStyle : 0} q`;
    if (this.#modifyOtherKeys) output += `${CSI}>4;${replay ? this.#modifyOtherKeys : 0}m`;
    for (const mode of this.#changed) {
      const on = this.isOn(mode) === replay;
      // More terminals know the keypad's own sequences than its mode number.
      if (mode === KEYPAD) output += ESC + (on ? "=" : ">");
      else if (mode !== ORIGIN && !(replay && mode === SIDE_MARGINS)) output += setMode(mode, on);
    }
    return output;
  }

  #set(mode: string, on: boolean): void {
    if (ALTERNATE_SCREEN.includes(mode)) return this.#switchScreen(mode, on);
    if (mode === "?1048") return on ? this.#saveCursor() : this.#restoreCursor();
    if (!on && mode in MOUSE_TRACKING) {
      for (const other in MOUSE_TRACKING) this.#changed.delete(other);
    }
    this.#record(mode, on);
    if (mode === ORIGIN) this.#device.home(on);
    if (mode === SIDE_MARGINS) this.#device.allowSideMargins(on);
  }

  #record(mode: string, on: boolean): void {
    const traits = MODES[mode];
    this.#changed.delete(mode);
    if (traits && on !== (traits.initial ?? false)) this.#changed.add(mode);
  }

  #switchScreen(mode: string, enter: boolean): void {
    if (enter && mode === "?1049") this.#saveCursor();
    const isChange = enter !== (this.alternate !== undefined);
    if (isChange) this.alternate = enter ? mode : undefined;
    if (isChange || enter && mode === "?1049") this.#device.show(this.screen);
    if (!enter && mode === "?1049") this.#restoreCursor();
  }

  #saveCursor(): void {
    const origin = this.isOn(ORIGIN);
    this.saved[this.screen] = { mark: this.#device.mark(), origin, charsets: this.charsets };
  }

  #restoreCursor(): void {
    const { mark, origin = false, charsets = ASCII_CHARSETS } = this.saved[this.screen] ?? {};
    this.#record(ORIGIN, origin);
    this.charsets = charsets;
    this.#device.returnTo(mark, origin);
  }

  #softReset(): void {
    for (const mode of this.#changed) if (MODES[mode]?.soft) this.#changed.delete(mode);
    this.charsets = ASCII_CHARSETS;
    this.saved = {};
  }

  /** Titles, colours and the like stay: terminals differ there, and undoing them once more does no harm. */
  #fullReset(): void {
    this.#changed.clear();
    this.#savedModes.clear();
    this.reports.clearStatus();
    this.changesRectangles = false;
    this.#modifyOtherKeys = this.cursorStyle = 0;
    this.alternate = undefined;
    this.charsets = ASCII_CHARSETS;
    this.saved = {};
    this.kitty = { main: new KittyStack(), alternate: new KittyStack() };
  }
}
