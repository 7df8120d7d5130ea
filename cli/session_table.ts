import type { SessionInfo } from "../src/session/client/session_info.ts";
import { quoteCommand } from "../src/support/quote.ts";
import { escapeControls, type Output } from "./output.ts";

const HEADINGS = ["ID", "NAME", "STATE", "PID", "AGE", "DIRECTORY", "COMMAND"];
const STATE_COLUMN = 2;
const STATE_STYLES = {
  attached: "green",
  detached: "cyan",
  exited: "yellow",
  unknown: "red",
} as const;
const GAP = 2;

/** Nothing is cut short. `now` is in milliseconds since 1970. */
export async function sessionTable(
  sessions: readonly SessionInfo[],
  now: number,
  output: Output,
): Promise<string> {
  const rows = sessions.map((session) =>
    [
      String(session.id),
      session.name ?? "-",
      session.state === "exited" ? `exited ${session.exitCode}` : session.state,
      String(session.pid),
      formatAge(now - session.startedAt.getTime()),
      session.directory,
      quoteCommand(session.command),
    ].map(escapeControls)
  );
  // Nearly every table is ASCII, which need not cost the loading of Unicode's tables.
  const cellWidth = /^[ -~]*$/.test(rows.join(""))
    ? (text: string) => text.length
    : (await import("string-width")).default;
  const widths = HEADINGS.map((heading, column) =>
    rows.reduce((widest, row) => Math.max(widest, cellWidth(row[column])), heading.length)
  );
  const line = (cells: string[], style: (cell: string, column: number) => string): string =>
    cells.map((cell, column) => {
      const isLast = column === cells.length - 1;
      return style(cell, column) +
        (isLast ? "" : " ".repeat(widths[column] - cellWidth(cell) + GAP));
    }).join("");

  return [
    line(HEADINGS, (heading) => output.style("bold", heading)),
    ...rows.map((row, index) =>
      line(
        row,
        (cell, column) =>
          column === STATE_COLUMN ? output.style(STATE_STYLES[sessions[index].state], cell) : cell,
      )
    ),
  ].join("\n");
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
