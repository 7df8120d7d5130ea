import { colorArguments } from "./color_changes.ts";
import type { Mark, Region } from "./grid.ts";
import type { ModeState } from "./mode_state.ts";
import { ALTERNATE_SCREEN, MODES, ORIGIN } from "./mode_table.ts";
import { DEFAULT_BACKGROUND, DEFAULT_FOREGROUND, paletteColor } from "./palette.ts";
import { PRIMARY_ATTRIBUTES, type Query } from "./query.ts";
import { CSI, DCS, osc, ST } from "./sequences.ts";

/** What the answers are read from. */
export interface QuerySource {
  readonly state: ModeState<Mark>;
  readonly columns: number;
  readonly rows: number;
  readonly cursor: Mark;
  readonly margins: Region;
}

/** The size of a cell in pixels, as the console host reports it. */
const CELL = { width: 10, height: 20 };

type Answerer = (parameters: number[], subject: QuerySource) => Query | undefined;

/** The control sequences that may be queries, by their prefix, intermediate and final bytes. */
export const CSI_QUERIES: Readonly<Record<string, Answerer>> = {
  "c": ([zero]) => zero ? undefined : universal("primary-attributes", PRIMARY_ATTRIBUTES),
  ">c": ([zero]) => zero ? undefined : query("secondary-attributes", `${CSI}>0;10;1c`),
  "=c": ([zero]) => zero ? undefined : query("tertiary-attributes", `${DCS}!|00000000${ST}`),
  ">q": ([zero]) => zero ? undefined : query("version", `${DCS}>|dure${ST}`),
  "n": ([report], subject) => {
    if (report === 5) return universal("status", `${CSI}0n`);
    if (report === 6) return universal("cursor-position", `${CSI}${position(subject)}R`);
  },
  "?n": ([report], subject) => {
    if (report === 6) return query("extended-cursor-position", `${CSI}?${position(subject)};1R`);
    if (report === 996) return query("color-scheme", `${CSI}?997;1n`);
  },
  "$p": ([mode], { state }) => modeReport(`${mode}`, state),
  "?$p": ([mode], { state }) => modeReport(`?${mode}`, state),
  "?u": (_, { state }) => query("kitty-flags", `${CSI}?${state.modes.kittyFlags}u`),
  "?m": ([resource], { state }) =>
    query("key-modifiers", resource === 4 ? `${CSI}>4;${state.modes.modifyOtherKeys}m` : undefined),
  "?S": () => query("graphics", undefined),
  "t": ([report], { columns, rows }) => {
    const size = (height: number, width: number) =>
      query(`window ${report - 10}`, `${CSI}${report - 10};${height};${width}t`);
    if (report === 14) return size(rows * CELL.height, columns * CELL.width);
    if (report === 16) return size(CELL.height, CELL.width);
    if (report === 18 || report === 19) return size(rows, columns);
  },
};

export function oscQueries(command: number, data: string, { state }: QuerySource): Query[] {
  if (command === 52) return data.endsWith(";?") ? [query("clipboard", undefined)] : [];
  return colorArguments(command, data).filter(([, value]) => value === "?").map(([slot]) => {
    const rgb = toRgb(state.colors.get(slot) ?? "") ?? toRgb(defaultColor(slot));
    return query(`color ${slot}`, osc(`${slot};${rgb}`));
  });
}

export function dcsQuery(name: string, data: string, subject: QuerySource): Query | undefined {
  if (name === "+q") return query("capability", `${DCS}0+r${ST}`);
  if (name !== "$q") return undefined;
  const value = setting(data, subject);
  return query("setting", `${DCS}${value === undefined ? "0$r" : `1$r${value}${data}`}${ST}`);
}

function query(kind: string, answer: string | undefined): Query {
  return { kind, answer, universal: false };
}

function universal(kind: string, answer: string): Query {
  return { kind, answer, universal: true };
}

function position({ state, cursor, columns, margins }: QuerySource): string {
  const top = state.isOn(ORIGIN) ? margins.top : 0;
  return `${cursor.row - top + 1};${Math.min(cursor.column + 1, columns)}`;
}

function modeReport(mode: string, state: ModeState<Mark>): Query {
  const isScreen = ALTERNATE_SCREEN.includes(mode);
  const known = isScreen || MODES[mode] && !MODES[mode].terminalOnly;
  const on = isScreen ? state.alternate !== undefined : state.isOn(mode);
  return query(`mode ${mode}`, `${CSI}${mode};${known ? (on ? 1 : 2) : 0}$y`);
}

function setting(name: string, { state, cursor, margins }: QuerySource): string | undefined {
  switch (name) {
    case "m":
      return cursor.pen.parameters;
    case "r":
      return `${margins.top + 1};${margins.bottom + 1}`;
    case " q":
      return `${state.cursorStyle}`;
    case '"q':
      return cursor.pen.attributes.protected ? "1" : "0";
    case '"p':
      return "61;1";
  }
}

function defaultColor(slot: string): string {
  if (slot.startsWith("4;")) return paletteColor(Number(slot.slice(2)));
  return slot === "11" || slot === "19" ? DEFAULT_BACKGROUND : DEFAULT_FOREGROUND;
}

/** A numeric colour in the form that terminals report, with four digits for each channel. */
function toRgb(spec: string): string | undefined {
  let channels = /^rgb:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})$/i.exec(spec)?.slice(1);
  if (/^#(?:[\da-f]{3}){1,4}$/i.test(spec)) {
    const digits = (spec.length - 1) / 3;
    channels = [0, 1, 2].map((i) => spec.slice(1 + i * digits, 1 + (i + 1) * digits));
  }
  return channels && `rgb:${channels.map((c) => c.repeat(4).slice(0, 4).toLowerCase()).join("/")}`;
}
