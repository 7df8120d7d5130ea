/** The tags that RFC 5646 keeps although its grammar cannot make them. The other 9 fit it. */
const IRREGULAR = new RegExp(
  "^(en-gb-oed|sgn-(be-fr|be-nl|ch-de)|" +
    "i-(ami|bnn|default|enochian|hak|klingon|lux|mingo|navajo|pwn|tao|tay|tsu))$",
  "i",
);

/** Language, script and region. */
const HEAD = /^([a-z]{2,3}(-[a-z]{3}\b){0,3}|[a-z]{4,8})\b(-[a-z]{4}\b)?(-([a-z]{2}|\d{3})\b)?/;
const VARIANT = /^(.{5,8}|\d...)$/;

/**
 * Whether `tag` follows the grammar of RFC 5646, with no variant or extension twice. `Intl.Locale`
 * reads a narrower grammar, which has no extended languages and no tags that are private throughout.
 */
export function isLanguageTag(tag: string): boolean {
  if (IRREGULAR.test(tag)) return true;
  if (!tag.split("-").every((subtag) => /^[a-z0-9]{1,8}$/i.test(subtag))) return false;
  const lower = tag.toLowerCase();
  if (lower.startsWith("x-")) return true;
  const head = HEAD.exec(lower)?.[0];
  if (head === undefined) return false;

  const subtags = lower.slice(head.length).split("-").slice(1);
  const seen = new Set<string>();
  let inExtension = false;
  for (const [index, subtag] of subtags.entries()) {
    const next = subtags[index + 1];
    if (subtag === "x") return next !== undefined;
    if (subtag.length === 1) {
      if (next === undefined || next.length === 1) return false;
      inExtension = true;
    } else if (inExtension) continue;
    else if (!VARIANT.test(subtag)) return false;
    if (seen.has(subtag)) return false;
    seen.add(subtag);
  }
  return true;
}
