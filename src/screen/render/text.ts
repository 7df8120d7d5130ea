import type { Frame } from "../frame.ts";
import { allRows, textOfCells } from "./runs.ts";

/** The frame's history and rows, joined by line feeds, without trailing spaces or blank rows. */
export function renderText(frame: Frame): string {
  return joinRows(
    allRows(frame).map((row) =>
      textOfCells(row.slice(0, row.findLastIndex(({ text }) => text !== " ") + 1))
    ),
  );
}

/** Joins rendered rows by line feeds, leaving off the empty ones at the end. */
export function joinRows(rows: readonly string[]): string {
  return rows.slice(0, rows.findLastIndex((row) => row !== "") + 1).join("\n");
}
