import * as z from "zod/mini";
import { UsageError } from "./errors.ts";

/** A terminal's size in cells. */
export interface Size {
  readonly columns: number;
  readonly rows: number;
}

/** The longest side that a session or scenario may have. An 8K display at 4 px a cell has 1,920. */
export const MAX_SIDE = 2000;

export function sizeSchema(): z.ZodMiniType<Size, Size> {
  const side = z.int().check(z.gte(1), z.lte(MAX_SIDE));
  return z.object({ columns: side, rows: side });
}

/** Reads `120x30`: columns, then rows. */
export function parseSize(text: string): Size {
  const [, columns, rows] = /^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i.exec(text) ?? [];
  const size = { columns: Number(columns), rows: Number(rows) };
  if (!isValidSize(size)) {
    throw new UsageError(
      `${JSON.stringify(text)} is not a size\n` +
        `Give columns and rows from 1 to ${MAX_SIDE}, as in 120x30`,
    );
  }
  return size;
}

export function isValidSize({ columns, rows }: Size): boolean {
  return [columns, rows].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_SIDE);
}

export function formatSize({ columns, rows }: Size): string {
  return `${columns}x${rows}`;
}

export function sameSize(a: Size, b: Size): boolean {
  return a.columns === b.columns && a.rows === b.rows;
}
