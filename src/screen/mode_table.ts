// What becomes of each mode and OSC command that Windows Terminal, kitty or Ghostty knows. State is
// restored on a resume and undone on leaving. An event is relayed once and never repeated.
import type { Modes } from "./frame.ts";

// A mode is named as in the sequence that sets it: `4` is an ANSI mode, `?25` a private one.

export const INSERT = "4";
export const NEWLINE = "20";
export const ORIGIN = "?6";
export const AUTOWRAP = "?7";
export const CURSOR_VISIBLE = "?25";
export const KEYPAD = "?66";
export const SIDE_MARGINS = "?69";
export const FIXED_IMAGES = "?80";
export const PLAIN_ERASE = "?117";
export const FOCUS_REPORTS = "?1004";
export const SYNCHRONIZED_UPDATE = "?2026";
export const COLOR_SCHEME_REPORTS = "?2031";
export const SIZE_REPORTS = "?2048";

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
  /** The model does not do what it asks, and tells an app of it only if the last terminal did. */
  readonly terminalOnly?: true;
}

/**
 * The modes that are state. The others are events: the screen switches and cursor saves, which are
 * restored by their effects, and ?2 (VT52), ?3 (132 columns) and ?64 (pages).
 */
export const MODES: Readonly<Record<string, ModeTraits | undefined>> = {
  "2": { terminalOnly: true }, // locked keyboard
  [INSERT]: { soft: true },
  "12": { initial: true, terminalOnly: true }, // no local echo
  [NEWLINE]: {},
  "?1": { soft: true }, // application cursor keys
  "?4": { terminalOnly: true }, // smooth scrolling
  "?5": {}, // reverse video
  [ORIGIN]: { soft: true },
  [AUTOWRAP]: { initial: true, soft: true },
  "?8": { initial: true }, // key repeat
  "?9": {},
  "?12": {}, // blinking cursor
  [CURSOR_VISIBLE]: { initial: true, soft: true },
  "?40": { terminalOnly: true }, // ?3 is allowed
  "?42": { terminalOnly: true }, // national character sets
  "?45": { soft: true, terminalOnly: true }, // Backspace wraps
  [KEYPAD]: { soft: true },
  "?67": { terminalOnly: true }, // Backspace sends BS
  [SIDE_MARGINS]: { soft: true },
  [FIXED_IMAGES]: {},
  [PLAIN_ERASE]: {},
  "?1000": {},
  "?1002": {},
  "?1003": {},
  [FOCUS_REPORTS]: {},
  "?1005": {},
  "?1006": {},
  "?1007": { initial: true }, // the wheel sends arrow keys
  "?1015": {},
  "?1016": {},
  "?1035": { initial: true, terminalOnly: true }, // Num Lock overrides the keypad mode
  "?1036": { initial: true, terminalOnly: true }, // Meta sends ESC
  "?1039": { terminalOnly: true }, // Alt sends ESC
  "?1045": { terminalOnly: true }, // Backspace wraps past a line's start
  "?2004": {}, // bracketed paste
  [SYNCHRONIZED_UPDATE]: {},
  "?2027": { terminalOnly: true }, // grapheme clusters
  [COLOR_SCHEME_REPORTS]: {},
  [SIZE_REPORTS]: { terminalOnly: true },
  "?5522": { terminalOnly: true }, // paste events
  "?7727": { terminalOnly: true }, // application Escape key
  "?9001": {}, // Win32 key records
  "?19997": { terminalOnly: true }, // kitty turns Ctrl+C into a signal
};

/** The state that an OSC command changes. */
export type OscSubject =
  | "title"
  | "colors"
  | "link"
  | "directory"
  | "progress"
  | "pointer"
  | "prompt"
  | "status";

/**
 * The OSC commands that are state, by how they start. The others are events: notifications (9, 99,
 * 777), the clipboard (52, 5522), sized text (66), images and variables (1337), the icon's name (1),
 * special colours (5, 105), the colour stack (30001, 30101), context (3008), file transfer (5113),
 * the command line (633;E) and Windows Terminal's own actions (9001).
 */
const OSC_SUBJECTS: readonly [start: RegExp, subject: OscSubject][] = [
  [/^[02];/, "title"],
  [/^(4|21|104|1?1[01279]);/, "colors"],
  [/^8;/, "link"],
  [/^(7;|9;9;|633;P;Cwd=|1337;CurrentDir=)/, "directory"],
  [/^9;4(;|$)/, "progress"],
  [/^22;/, "pointer"],
  [/^(133|633);[A-D](;|$)/, "prompt"],
  [/^7501;/, "status"],
];

/** Undefined for an event. */
export function oscSubject(command: number, data: string): OscSubject | undefined {
  const text = `${command};${data.slice(0, 16)}`;
  return OSC_SUBJECTS.find(([start]) => start.test(text))?.[1];
}
