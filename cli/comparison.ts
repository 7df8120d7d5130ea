import { compareRecords } from "../src/termverify/transcript/compare.ts";
import type { Transcript } from "../src/termverify/transcript/record.ts";
import { formatVerdict } from "../src/termverify/transcript/verdict_text.ts";
import { stdout } from "./output.ts";

/** Later differences mostly follow from the first ones. */
const DIFFERENCES_SHOWN = 10;

/** Prints how two runs compare, and gives the exit status for that. */
export function reportComparison(left: Transcript, right: Transcript, frames: boolean): number {
  const verdict = compareRecords(left, right, { frames });
  stdout.write(formatVerdict(verdict, { most: DIFFERENCES_SHOWN }));
  if (verdict.equivalent) return 0;
  if (!frames && compareRecords(left, right, { frames: true }).equivalent) {
    stdout.line("\nThe inputs, screens and outcome agree. To compare only those, add --frames");
  }
  return 1;
}
