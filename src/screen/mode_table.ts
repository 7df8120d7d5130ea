import type { Modes } from "./frame.ts";

// A mode is named as in the sequence that sets it: `4` is an ANSI mode, `?25` a private one.

export const INSERT = "4";
export const NEWLINE = "20";
export const ORIGIN = "?6";
export const AUTOWRAP = "?7";
export const CURSOR_VISIBLE = "?25";
export const REVERSE_WRAP = "?45";
export const KEYPAD = "?66";
export const SIDE_MARGINS = "?69";
export const SYNCHRONIZED_UPDATE = "?2026";

export const MOUSE_TRACKING: Readonly<Record<string, Modes["mouseTracking"]>> = {
  "?9": "x10",
  "?1000": "click",
  "?1002": "drag",
  "?1003": "motion",
};

export const MOUSE_ENCODING: Readonly<Record<string, Modes["mouseEncoding"]>> = {
  "?1005": "utf8",
  "?1006": "sgr",
  "?1015": "urxvt",
  "?1016": "sgr-pixels",
};

/** The three ways into the alternate screen. Only the last saves the cursor. */
export const ALTERNATE_SCREEN: readonly string[] = ["?47", "?1047", "?1049"];

interface ModeTraits {
  /** A fresh terminal has it on. */
  readonly initial?: true;
  /** A soft reset puts it back. */
  readonly soft?: true;
  /** The model does not do what it asks, so it never tells an app that the mode exists. */
  readonly terminalOnly?: true;
}

/** Every mode that is replayed on a resume and undone on leaving. */
export const MODES: Readonly<Record<string, ModeTraits | undefined>> = {
  [INSERT]: { soft: true },
  [NEWLINE]: {},
  "?1": { soft: true }, // application cursor keys
  "?5": {}, // reverse video
  [ORIGIN]: { soft: true },
  [AUTOWRAP]: { initial: true, soft: true },
  "?8": { initial: true }, // key repeat
  "?9": {},
  "?12": {}, // blinking cursor
  [CURSOR_VISIBLE]: { initial: true, soft: true },
  [REVERSE_WRAP]: { soft: true },
  [KEYPAD]: { soft: true },
  "?67": { terminalOnly: true }, // Backspace sends BS
  [SIDE_MARGINS]: { soft: true, terminalOnly: true },
  "?1000": {},
  "?1002": {},
  "?1003": {},
  "?1004": {}, // focus reports
  "?1005": {},
  "?1006": {},
  "?1007": {}, // the wheel sends arrow keys
  "?1015": {},
  "?1016": {},
  "?2004": {}, // bracketed paste
  [SYNCHRONIZED_UPDATE]: {},
  "?2027": { terminalOnly: true }, // grapheme clusters
  "?2031": {}, // colour scheme reports
  "?2048": { terminalOnly: true }, // size reports
  "?7727": { terminalOnly: true }, // application Escape key
  "?9001": {}, // Win32 key records
};
