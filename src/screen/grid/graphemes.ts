// Grapheme clusters and their widths, by the console host's rules: those of UAX #29, but decided
// from two neighbouring code points alone. The data is the runtime's, apart from East Asian widths.
import { eastAsianWidth } from "get-east-asian-width";

// How a code point joins its neighbours. 0 is left for one that has not been looked up.
const OTHER = 1;
const CONTROL = 2;
const EXTEND = 3;
const LINKER = 4;
const JOINER = 5;
const PREPEND = 6;
const CONSONANT = 7;
const PICTOGRAPH = 8;
const REGIONAL = 9;
const [L, V, T, LV, LVT] = [10, 11, 12, 13, 14];

/** For each kind, those that join it besides the extending ones. */
const FOLLOWERS: Readonly<Record<number, readonly number[] | undefined>> = {
  [LINKER]: [CONSONANT],
  [JOINER]: [PICTOGRAPH],
  [REGIONAL]: [REGIONAL],
  [L]: [L, V, LV, LVT],
  [V]: [V, T],
  [LV]: [V, T],
  [T]: [T],
  [LVT]: [T],
};

const PLAIN_KINDS = 1 << OTHER | 1 << CONSONANT | 1 << PICTOGRAPH | 1 << LV | 1 << LVT;

const KIND = 0xf;
const WIDTH_SHIFT = 4;
const EMOJI_PRESENTATION = 0xfe0f;

/** Each code point's kind and width, filled in as it is met. */
const known = new Uint8Array(0x110000);
let segmenter: Intl.Segmenter | undefined;

/** The columns that a code point adds to its cluster, which as a whole takes one or two. */
export function columnsOf(code: number): number {
  return lookUp(code) >> WIDTH_SHIFT;
}

/** The columns of a code point that never joins another such one, or else 0. */
export function plainColumnsOf(code: number): number {
  const entry = lookUp(code);
  return PLAIN_KINDS >> (entry & KIND) & 1 ? entry >> WIDTH_SHIFT : 0;
}

/** Whether `next` goes in the same cell as `last`. A third regional indicator is not told apart. */
export function joins(last: number, next: number): boolean {
  const [before, after] = [lookUp(last) & KIND, lookUp(next) & KIND];
  if (before === CONTROL || after === CONTROL) return false;
  if (after >= EXTEND && after <= JOINER || before === PREPEND) return true;
  return before !== OTHER && (FOLLOWERS[before]?.includes(after) ?? false);
}

/** Whether `next` goes in the cell that has this text. */
export function extendsCluster(text: string, next: number): boolean {
  const isThirdOfFlag = (lookUp(next) & KIND) === REGIONAL && /\p{RI}{2}$/u.test(text);
  return !isThirdOfFlag && joins([...text.slice(-2)].at(-1)!.codePointAt(0)!, next);
}

function lookUp(code: number): number {
  return known[code] ||= kindOf(String.fromCodePoint(code)) | widthOf(code) << WIDTH_SHIFT;
}

function widthOf(code: number): number {
  if (code <= 0xff) return 1;
  if (code === EMOJI_PRESENTATION) return 2;
  const character = String.fromCodePoint(code);
  if (/[\p{Me}\p{Mn}\p{Cf}]/u.test(character)) return 0;
  // The library may know a later Unicode than the runtime and the host, which agree.
  const isReservedForIdeographs = code >= 0x20000 || code >= 0xf900 && code <= 0xfaff;
  return /\p{Cn}/u.test(character) && !isReservedForIdeographs ? 1 : eastAsianWidth(code);
}

/** No pattern can ask for a grapheme break property, so the segmenter is shown telling pairs. */
function kindOf(c: string): number {
  if (c < "\xa9") return OTHER;
  if (c === "\u200d") return JOINER;
  if ("\xad\u2028\u2029".includes(c)) return CONTROL;
  if (/\p{Regional_Indicator}/u.test(c)) return REGIONAL;
  if (/\p{Extended_Pictographic}/u.test(c)) return PICTOGRAPH;
  // Spares most apps the loading of the segmenter.
  if (/[\p{So}\p{Sm}\p{P}\p{LC}\p{Co}\p{Unified_Ideograph}]/u.test(c)) return OTHER;

  const [ka, virama, jamoL, jamoV] = "\u0915\u094d\u1100\u1161";
  if (isOneCluster("a" + c)) return isOneCluster(ka + c + ka) ? LINKER : EXTEND;
  if (isOneCluster(c + "a")) return PREPEND;
  if (/\p{Cf}/u.test(c)) return EXTEND;
  if (/\p{Cn}/u.test(c) && !isOneCluster(c + virama)) return CONTROL;
  if (isOneCluster(ka + virama + c)) return CONSONANT;
  if (!isOneCluster(jamoL + c)) return isOneCluster(jamoV + c) ? T : OTHER;
  if (isOneCluster(c + jamoL)) return L;
  if (isOneCluster(jamoV + c)) return V;
  return isOneCluster(c + jamoV) ? LV : LVT;
}

function isOneCluster(text: string): boolean {
  return (segmenter ??= new Intl.Segmenter()).segment(text).containing(0)!.segment === text;
}
