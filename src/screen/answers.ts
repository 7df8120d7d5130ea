import { colorArguments } from "./color_changes.ts";
import type { Mark } from "./emulator.ts";
import type { Grid } from "./grid.ts";
import type { ModeState } from "./mode_state.ts";
import { ALTERNATE_SCREEN, MODES } from "./mode_table.ts";
import { STATUS_SUPPORT_REPLY } from "./program_status.ts";
import { PRIMARY_ATTRIBUTES, type Query, STATUS_SUPPORT } from "./query.ts";
import { CSI, DCS, osc, ST } from "./sequences.ts";
import type { TerminalProfile } from "./terminal_profile.ts";

/** What the answers are read from. */
export interface QuerySource {
  readonly state: ModeState<Mark>;
  readonly grid: Grid;
  readonly cursor: Mark;
  readonly terminal: TerminalProfile;
}

type Answerer = (parameters: number[], subject: QuerySource) => Query | undefined;

/** The control sequences that may be queries, by their prefix, intermediate and final bytes. */
export const CSI_QUERIES: Readonly<Record<string, Answerer>> = {
  "c": identity("primary-attributes", PRIMARY_ATTRIBUTES, universal),
  ">c": identity("secondary-attributes", `${CSI}>0;10;1c`),
  "=c": identity("tertiary-attributes", `${DCS}!|00000000${ST}`),
  ">q": identity("version", `${DCS}>|dure${ST}`),
  "n": ([report], subject) => {
    if (report === 5) return universal("status", `${CSI}0n`);
    if (report === 6) return universal("cursor-position", `${CSI}${position(subject)}R`);
  },
  "?n": ([report], subject) => {
    if (report === 6) return query("extended-cursor-position", `${CSI}?${position(subject)};1R`);
    if (report === 996) return query("color-scheme", subject.terminal.colorScheme);
  },
  "$p": ([mode], subject) => modeReport(`${mode}`, subject),
  "?$p": ([mode], subject) => modeReport(`?${mode}`, subject),
  "?u": (_, { state, terminal }) =>
    query("kitty-flags", terminal.lacksKittyKeys ? undefined : `${CSI}?${state.modes.kittyFlags}u`),
  "?m": ([resource], { state }) =>
    query("key-modifiers", resource === 4 ? `${CSI}>4;${state.modes.modifyOtherKeys}m` : undefined),
  "?S": () => query("graphics", undefined),
  "t": ([report], { grid: { columns, rows: { length: rows } }, terminal: { cell } }) => {
    const size = (height: number, width: number) =>
      query(`window ${report - 10}`, `${CSI}${report - 10};${height};${width}t`);
    if (report === 14) return size(rows * cell.height, columns * cell.width);
    if (report === 16) return size(cell.height, cell.width);
    if (report === 18 || report === 19) return size(rows, columns);
  },
};

export function oscQueries(command: number, data: string, subject: QuerySource): Query[] {
  const { state, terminal } = subject;
  if (command === 52) return data.endsWith(";?") ? [query("clipboard", undefined)] : [];
  if (command === 7501) return data === "?" ? [query(STATUS_SUPPORT, STATUS_SUPPORT_REPLY)] : [];
  return colorArguments(command, data).filter(([, value]) => value === "?").map(([slot]) => {
    const rgb = toRgb(state.colors.get(slot) ?? "") ?? toRgb(terminal.color(slot));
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

/** Answers what the terminal is, as the last one did. */
function identity(kind: string, own: string, ask: typeof universal = query): Answerer {
  return ([zero], { terminal }) => zero ? undefined : ask(kind, terminal.reply(kind) ?? own);
}

function position({ grid: { x, y, addressable } }: QuerySource): string {
  return `${y - addressable.top + 1};${x - addressable.left + 1}`;
}

function modeReport(mode: string, { state, terminal }: QuerySource): Query {
  const isScreen = ALTERNATE_SCREEN.includes(mode);
  const known = isScreen || MODES[mode] && (terminal.knowsMode(mode) ?? !MODES[mode].terminalOnly);
  const on = isScreen ? state.alternate !== undefined : state.isOn(mode);
  return query(`mode ${mode}`, `${CSI}${mode};${known ? (on ? 1 : 2) : 0}$y`);
}

function setting(
  name: string,
  { state, cursor, grid: { margins } }: QuerySource,
): string | undefined {
  switch (name) {
    case "m":
      return cursor.pen.parameters;
    case "r":
      return `${margins.top + 1};${margins.bottom + 1}`;
    case "s":
      return `${margins.left + 1};${margins.right + 1}`;
    case " q":
      return `${state.cursorStyle}`;
    case '"q':
      return cursor.pen.attributes.protected ? "1" : "0";
    case '"p':
      return "61;1";
  }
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
