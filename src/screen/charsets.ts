import { ESC } from "./sequences.ts";

/** The four designated character sets, each named by its final byte, and the one in use. */
export interface Charsets {
  readonly sets: readonly string[];
  readonly active: number;
}

export const ASCII_CHARSETS: Charsets = { sets: ["B", "B", "B", "B"], active: 0 };

/** The intermediate byte that designates each set. */
export const DESIGNATORS = "()*+";

/** The control function that puts each set in use. */
export const SHIFTS: readonly string[] = ["\x0f", "\x0e", `${ESC}n`, `${ESC}o`];

/** Takes a terminal from one choice of character sets to another. */
export function changeCharsets(from: Charsets, to: Charsets): string {
  const designations = to.sets.map((set, i) =>
    set === from.sets[i] ? "" : ESC + DESIGNATORS[i] + set
  );
  return designations.join("") + (to.active === from.active ? "" : SHIFTS[to.active]);
}
