// Sessions as a table, for `list` and the picker.

import type { ListedSession } from "../src/session/client/session_info.ts";
import { quoteCommand } from "../src/support/quote.ts";
import { escapeControls, type Output } from "./output.ts";
import { type Measure, measureFor, shorten } from "./text_width.ts";

type Style = Parameters<Output["style"]>[0];

interface Column {
  readonly heading: string;
  text(session: ListedSession): string | null;
  style?(session: ListedSession): Style | undefined;
  /** For a column that may be cut: the end that goes, and the least width that it is cut to. */
  readonly cut?: { readonly at: "start" | "end"; readonly keeps: number };
}

export interface TableOptions {
  readonly output: Output;
  /** In cells. The default is the terminal's, and 80 for a file or a pipe. */
  readonly width?: number;
  /** Whether to put what a session wants of the user on a line of its own, below its row. */
  readonly showsCalls?: boolean;
}

const GAP = 2;
const STATE_STYLES = {
  attached: "green",
  detached: "cyan",
  exited: "yellow",
  interrupted: "red",
  unknown: "red",
} as const;
const ACTIVITY_STYLES: Readonly<Record<string, Style>> = { error: "red", unknown: "dim" };

const COLUMNS: readonly Column[] = [
  { heading: "ID", text: ({ id }) => String(id) },
  { heading: "NAME", text: ({ name }) => name, cut: { at: "end", keeps: 16 } },
  {
    heading: "STATE",
    text: ({ state, exitCode }) => state === "exited" ? `exited ${exitCode}` : state,
    style: ({ state }) => STATE_STYLES[state],
  },
  {
    heading: "ACTIVITY",
    text: (session) => session.activity + (needsUser(session) ? "!" : ""),
    style: (session) => needsUser(session) ? "yellow" : ACTIVITY_STYLES[session.activity],
  },
  { heading: "QUIET", text: ({ idleSeconds: s }) => s === null ? null : formatAge(s * 1000) },
  {
    heading: "DIRECTORY",
    text: ({ currentDirectory, directory }) => currentDirectory ?? directory,
    cut: { at: "start", keeps: 9 },
  },
  { heading: "PROGRAM", text: programOf, cut: { at: "end", keeps: 9 } },
  { heading: "TITLE", text: ({ title }) => title, cut: { at: "end", keeps: 9 } },
];

/** Whether it waits for an answer, or has a notification that nobody has seen. */
export function needsUser({ activity, notice }: ListedSession): boolean {
  return activity === "blocked" || notice !== null;
}

/** The headings, and then a line for each session. What is cut to fit has "…" in its place. */
export async function sessionTable(
  sessions: readonly ListedSession[],
  { output, width = output.columns ?? 80, showsCalls = false }: TableOptions,
): Promise<string[]> {
  const rows = sessions.map((each) => COLUMNS.map(({ text }) => escapeControls(text(each) || "-")));
  const calls = sessions.map((each) => showsCalls ? callsOf(each).map(escapeControls) : []);
  const measure = await measureFor(rows.join("") + calls.join(""));
  const widths = fitWidths(rows, width, measure);

  const line = (cells: string[], styleOf: (column: Column) => Style | undefined): string => {
    let [text, room] = ["", width];
    for (const [index, column] of COLUMNS.entries()) {
      if (room <= 0) break;
      const cell = shorten(cells[index], Math.min(widths[index], room), column.cut?.at, measure);
      const style = styleOf(column);
      text += (style ? output.style(style, cell) : cell) +
        " ".repeat(widths[index] + GAP - measure(cell));
      room -= widths[index] + GAP;
    }
    return text.trimEnd();
  };
  const indent = " ".repeat(widths[0] + GAP);
  return [
    line(COLUMNS.map(({ heading }) => heading), () => "bold"),
    ...sessions.flatMap((session, index) => [
      line(rows[index], ({ style }) => style?.(session)),
      ...calls[index].map((call) =>
        output.style("yellow", shorten(`${indent}! ${call}`, width, "end", measure))
      ),
    ]),
  ];
}

function callsOf({ activity, detail, notice }: ListedSession): string[] {
  return [...new Set([activity === "blocked" ? detail : null, notice])].flatMap((it) => it || []);
}

/** The program in front. If that is the app itself, its arguments tell it from others like it. */
function programOf(session: ListedSession): string {
  const restartWith = session.state === "interrupted" ? session.restartWith : null;
  const [program = "", ...args] = restartWith ?? session.command;
  const file = program.replace(/^.*[\\/]|\.exe$/gis, "");
  const stem = (name: string) => name.toLowerCase().replace(/\.\w{3}$/, "");
  const { foreground } = session;
  return foreground && stem(foreground) !== stem(file) ? foreground : quoteCommand([file, ...args]);
}

/** Takes cells from whichever column has most to spare. If none has, lines lose their last columns. */
function fitWidths(rows: string[][], width: number, measure: Measure): number[] {
  const widths = COLUMNS.map(({ heading }, index) =>
    rows.reduce((widest, row) => Math.max(widest, measure(row[index])), heading.length)
  ).map((widest) => Math.min(widest, width));
  const spare = ({ cut }: Column, index: number) => cut ? widths[index] - cut.keeps : 0;
  for (let excess = widths.reduce((sum, each) => sum + GAP + each) - width; excess > 0; excess--) {
    const spares = COLUMNS.map(spare);
    const most = Math.max(...spares);
    if (most <= 0) break;
    widths[spares.lastIndexOf(most)]--;
  }
  return widths;
}

/** Such as `45s`, `59m`, `3h07m` and `2d05h`. Always rounded down. */
export function formatAge(ms: number): string {
  const seconds = ms > 0 ? Math.floor(ms / 1000) : 0;
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(seconds / unit));
  const twoDigits = (value: number) => String(value).padStart(2, "0");
  if (days > 0) return `${days}d${twoDigits(hours % 24)}h`;
  if (hours > 0) return `${hours}h${twoDigits(minutes % 60)}m`;
  return minutes > 0 ? `${minutes}m` : `${seconds}s`;
}
