import { Screen } from "../../../src/screen/screen.ts";

export const encode = (text) => new TextEncoder().encode(text);
export const decode = (bytes) => new TextDecoder().decode(bytes);

/** A screen that has been sent `output`. Its `queries` lists those that it has seen. */
export function screenWith(output, { columns = 20, rows = 5, scrollback = 100, ...rest } = {}) {
  const queries = [];
  const onQuery = (query) => queries.push(query);
  const screen = new Screen({ size: { columns, rows }, scrollback, onQuery, ...rest });
  screen.write(output);
  return Object.assign(screen, { queries });
}

/** A fresh terminal that has been sent the screen's restore bytes. */
export function resumed(screen, options = {}) {
  return screenWith(screen.restore(options), screen.size);
}

/** All that can be seen of a screen: its cells, history, soft wraps, cursor, modes and title. */
export function observe(screen) {
  const frame = screen.frame({ history: true });
  // The first row may continue a line that was dropped, which no restore brings back.
  const wraps = frame.rows.map((_, row) => screen.row(row).wrapped && row + screen.historyRows > 0);
  return { ...frame, wraps };
}
