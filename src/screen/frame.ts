import type { Size } from "../support/size.ts";

/** A picture of the terminal at one moment, as plain JSON data. */
export interface Frame {
  readonly size: Size;
  readonly cursor: Cursor;
  readonly modes: Modes;
  readonly title: string;
  /** The visible rows. A row's trailing blank, unstyled cells are left off. */
  readonly rows: Cell[][];
  /** The rows that have scrolled off the main screen, oldest first. */
  readonly history?: Cell[][];
}

/** Where the next character goes. Both coordinates count from zero. */
export interface Cursor {
  readonly column: number;
  readonly row: number;
  readonly visible: boolean;
  readonly shape: "block" | "underline" | "bar";
}

/** An index into the 256-colour palette, or `#rrggbb`. */
export type Color = number | `#${string}`;

/** How a cell looks. What is absent is the terminal's default. */
export interface Style {
  fg?: Color;
  bg?: Color;
  bold?: true;
  dim?: true;
  italic?: true;
  underline?: true;
  /** Absent for a single line. */
  underlineStyle?: "double" | "curly" | "dotted" | "dashed";
  underlineColor?: Color;
  blink?: true;
  inverse?: true;
  invisible?: true;
  strikethrough?: true;
  overline?: true;
  /** The target of a hyperlink. */
  link?: string;
}

/** One character with its combining marks. A wide one is a single cell of width 2. */
export interface Cell extends Style {
  /** A space where nothing was written. */
  text: string;
  width: 1 | 2;
}

/** The modes that decide which screen shows and what a key, click or paste sends. */
export interface Modes {
  readonly alternateScreen: boolean;
  readonly applicationCursorKeys: boolean;
  readonly applicationKeypad: boolean;
  readonly bracketedPaste: boolean;
  readonly focusReports: boolean;
  readonly win32Input: boolean;
  readonly kittyFlags: number;
  readonly modifyOtherKeys: number;
  readonly mouseTracking: "none" | "x10" | "click" | "drag" | "motion";
  readonly mouseEncoding: "default" | "utf8" | "sgr" | "urxvt" | "sgr-pixels";
}
