// What a terminal reports of the mouse, in the tracking mode and the encoding that an app has set.

import type { Modes } from "../screen/frame.ts";
import { CELL_PIXELS } from "../screen/grid/sixel.ts";
import { DureError } from "../support/errors.ts";

/** A cell. Both coordinates count from zero. */
export interface CellPosition {
  readonly column: number;
  readonly row: number;
}

export const MOUSE_BUTTONS = ["left", "middle", "right"] as const;
export const MOUSE_MODIFIERS = ["Shift", "Alt", "Control"] as const;

export interface MouseOptions {
  /** The default is `"left"`. */
  readonly button?: (typeof MOUSE_BUTTONS)[number];
  readonly modifiers?: readonly (typeof MOUSE_MODIFIERS)[number][];
}

/** One thing that the mouse does. `drag` is a move with the button down. */
export interface MouseReport extends CellPosition, MouseOptions {
  readonly action: "press" | "release" | "move" | "drag" | "wheel up" | "wheel down";
}

/** What a user does with the mouse. `notches` turns the wheel down, or up if it is negative. */
export type Gesture =
  | { readonly kind: "click" | "doubleClick" | "hover" | "drag" }
  | { readonly kind: "scroll"; readonly notches: number };

const NO_BUTTON = 3;
const MOTION = 32;
const CODES = { "move": MOTION + NO_BUTTON, "wheel up": 64, "wheel down": 65 };
const REPORTED: Record<Modes["mouseTracking"], readonly MouseReport["action"][]> = {
  none: [],
  x10: ["press"],
  click: ["press", "release", "wheel up", "wheel down"],
  drag: ["press", "release", "wheel up", "wheel down", "drag"],
  motion: ["press", "release", "wheel up", "wheel down", "drag", "move"],
};
const NEEDED = {
  click: "press",
  doubleClick: "press",
  hover: "move",
  drag: "release",
  scroll: "wheel up",
} as const;
/** The default encoding has one byte for each coordinate, and UTF-8's has two. */
const LAST_CELL = { default: 222, utf8: 2014 };

/** Whether the app has asked for the reports that make up such a gesture. */
export function isReported({ kind }: Gesture, { mouseTracking }: Modes): boolean {
  return REPORTED[mouseTracking].includes(NEEDED[kind]);
}

/** The reports of a gesture, in bursts. A user leaves the app time to act between two of those. */
export function reportsOf(
  gesture: Gesture,
  [from, to = from]: readonly CellPosition[],
  options: MouseOptions = {},
): MouseReport[][] {
  const at = (action: MouseReport["action"], cell = from) => ({ ...options, ...cell, action });
  const click = [at("press"), at("release")];
  switch (gesture.kind) {
    case "hover":
      return [[at("move")]];
    case "click":
      return [[at("move")], click];
    case "doubleClick":
      return [[at("move")], [...click, ...click]];
    case "drag":
      return [[at("move")], [at("press")], [at("drag", to)], [at("release", to)]];
    case "scroll": {
      const notch = at(gesture.notches < 0 ? "wheel up" : "wheel down");
      return [[at("move")], Array(Math.abs(gesture.notches)).fill(notch)];
    }
  }
}

/**
 * The bytes of those reports that the app has asked for.
 *
 * @throws {DureError} For a cell that the app's encoding has no number for.
 */
export function encodeMouse(reports: readonly MouseReport[], modes: Modes): Uint8Array {
  const text = reports.filter(({ action }) => REPORTED[modes.mouseTracking].includes(action))
    .map((report) => encodeReport(report, modes)).join("");
  return modes.mouseEncoding === "default"
    ? Uint8Array.from(text, (character) => character.charCodeAt(0))
    : new TextEncoder().encode(text);
}

function encodeReport(report: MouseReport, { mouseTracking, mouseEncoding }: Modes): string {
  const { action, column, row, button = "left", modifiers = [] } = report;
  const held = MOUSE_MODIFIERS.reduce(
    (sum, name, index) => sum + (modifiers.includes(name) ? 4 << index : 0),
    0,
  );
  const isSgr = mouseEncoding === "sgr" || mouseEncoding === "sgr-pixels";
  // Only SGR says which button was released.
  const pressed = action === "release" && !isSgr ? NO_BUTTON : MOUSE_BUTTONS.indexOf(button);
  const own = { ...CODES, press: pressed, release: pressed, drag: MOTION + pressed }[action];
  const code = own + (mouseTracking === "x10" ? 0 : held);
  const end = action === "release" ? "m" : "M";
  switch (mouseEncoding) {
    case "sgr":
      return `\x1b[<${code};${column + 1};${row + 1}${end}`;
    case "sgr-pixels": {
      const { width, height } = CELL_PIXELS;
      return `\x1b[<${code};${(column + 0.5) * width};${(row + 0.5) * height}${end}`;
    }
    case "urxvt":
      return `\x1b[${code + 32};${column + 1};${row + 1}M`;
  }
  if (Math.max(column, row) > LAST_CELL[mouseEncoding]) {
    throw new DureError(
      `The app's mouse encoding cannot express column ${column}, row ${row}\n` +
        `It ends at ${LAST_CELL[mouseEncoding]}: use a smaller terminal`,
    );
  }
  return `\x1b[M${String.fromCharCode(code + 32, column + 33, row + 33)}`;
}
