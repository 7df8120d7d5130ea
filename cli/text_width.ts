// Text, measured and cut in a terminal's cells.

export type Measure = (text: string) => number;

const ASCII = /^[ -~]*$/;

/** What measures `text` and its parts. ASCII need not cost the loading of Unicode's tables. */
export async function measureFor(text: string): Promise<Measure> {
  return ASCII.test(text) ? ({ length }) => length : (await import("string-width")).default;
}

/** `text` within `width` cells, with "…" in place of what is cut from its start or its end. */
export function shorten(
  text: string,
  width: number,
  at: "start" | "end" | undefined,
  measure: Measure,
): string {
  if (measure(text) <= width) return text;
  const characters = ASCII.test(text)
    ? [...text]
    : Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
  if (at === "start") characters.reverse();
  let room = width - 1;
  const kept = characters.slice(0, characters.findIndex((each) => (room -= measure(each)) < 0));
  return at === "start" ? `…${kept.reverse().join("")}` : `${kept.join("")}…`;
}
