/**
 * The candidate that `word` is most likely a slip for, if any is close enough to be worth naming.
 * Letter case is ignored, and of two that are equally close the earlier wins.
 */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  let best: string | undefined;
  // One slip in three letters, and never so many that nothing of the word is left.
  let limit = Math.min(Math.max(1, Math.floor(typed.length / 3)), typed.length - 1, 3);
  let completion: string | undefined;
  for (const candidate of candidates) {
    const known = candidate.toLowerCase();
    if (typed.length >= 3 && known.startsWith(typed)) completion ??= candidate;
    if (Math.abs(known.length - typed.length) > limit) continue;
    const slips = editDistance(typed, known);
    if (slips > limit) continue;
    best = candidate;
    limit = slips - 1;
  }
  return best ?? completion;
}

/** Insertions, deletions, substitutions and swaps of neighbours that turn `a` into `b`. */
function editDistance(a: string, b: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const current = [i];
    for (let j = 1; j <= b.length; j++) {
      const substitute = previous[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const swap = swapped ? older[j - 2] + 1 : Infinity;
      current[j] = Math.min(previous[j] + 1, current[j - 1] + 1, substitute, swap);
    }
    [older, previous] = [previous, current];
  }
  return previous[b.length];
}
