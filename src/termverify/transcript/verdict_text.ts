/** A comparison's verdict as plain text. */
import { clip } from "./clip.ts";
import type { Difference, Divergence, Verdict } from "./compare.ts";
import { sharedPrefixLength } from "./line.ts";

const VALUE_BYTES = 120;
/** How much to show before a difference that lies past the cut. */
const LEAD_IN = 20;

/**
 * The same verdict always gives the same text.
 *
 * @param options.most How many differences to show. The default is all.
 */
export function formatVerdict(verdict: Verdict, { most = Infinity } = {}): string {
  const { divergences, leftCount, rightCount, framesOnly } = verdict;
  const counts = `${leftCount} records on the left, ${rightCount} on the right`;
  if (verdict.equivalent) {
    return `${framesOnly ? "Same inputs, frames and outcome" : "Equivalent"}: ${counts}\n`;
  }
  const differ = divergences.length === 1
    ? "1 record differs"
    : `${divergences.length} records differ`;
  const lines = [`${differ}: ${counts}`];
  let room = most;
  for (const divergence of divergences) {
    // A record that one side lacks is one difference.
    const count = Math.max(1, divergence.differences.length);
    if (room > 0) {
      lines.push("", heading(divergence));
      for (const each of divergence.differences.slice(0, room)) lines.push(...describe(each));
    }
    room -= count;
  }
  if (room < 0) lines.push("", `and ${-room} more`);
  return lines.map(printable).join("\n") + "\n";
}

function heading({ seq, leftKind, rightKind }: Divergence): string {
  const kinds = leftKind === rightKind
    ? leftKind
    : `${leftKind ?? "nothing"} on the left, ${rightKind ?? "nothing"} on the right`;
  return `seq ${seq}: ${kinds}`;
}

function describe({ path, left, right }: Difference): string[] {
  const shown = (value: string | null) => value === null ? "absent" : clip(value, VALUE_BYTES);
  const sides = (a: string | null, b: string | null) => [
    `    left   ${shown(a)}`,
    `    right  ${shown(b)}`,
  ];
  const lines = [`  ${shown(path)}`, ...sides(left, right)];
  if (left === null || right === null) return lines;
  const shared = left.slice(0, sharedPrefixLength(left, right) + 1);
  if (shown(shared) === shared) return lines;
  const [a, b] = [left, right].map((value) => value.slice(shared.length - LEAD_IN).toWellFormed());
  return [...lines, `    where they part, at character ${shared.length}:`, ...sides(a, b)];
}

/** A key may hold any character, and JSON leaves C1 controls as they are. A terminal obeys both. */
function printable(line: string): string {
  return line.replace(
    /\p{Cc}/gu,
    (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
