import type { Clock } from "../../ports/clock.ts";
import { messageOf, UsageError } from "../../support/errors.ts";
import { RegexBudget } from "./regex_budget.ts";

/** A stretch of a string, from `start` up to but not including `end`. */
export interface TextRange {
  readonly start: number;
  readonly end: number;
}

/** Something to look for in lines of text. */
export interface Pattern {
  /** Whether blanks at the end of a line can decide a match. */
  readonly seesBlanks: boolean;
  test(text: string): boolean;
  /** The matches from left to right, none overlapping. */
  find(text: string): TextRange[];
  /** Starts the time that a regex may take on one piece of output afresh. */
  refill(): void;
}

/** Matching costs up to this many steps for each character. `.{1000}` takes about 1,000. */
export const MAX_REGEX_STEPS = 2500;

/** What Unicode may compose into one: a Hangul syllable's letters, or a character and its marks. */
const COMPOSABLE = /[\u1100-\u115f][\u1160-\u11ff]*|[^]\p{M}*/gu;

/** Matches what looks like `wanted`: "é" is the same as "e" with a combining accent. */
export function literalPattern(wanted: string): Pattern {
  const exact = exactPattern(wanted.normalize());
  if (/^\p{ASCII}*$/u.test(wanted)) return exact;
  return {
    ...exact,
    test: (text) => exact.test(text.normalize()),
    find(text) {
      if (text.normalize() === text) return exact.find(text);
      let composed = "";
      const offsets: number[] = [];
      for (const { 0: written, index } of text.matchAll(COMPOSABLE)) {
        composed += written.normalize();
        for (let at = 0; offsets.length < composed.length; at++) {
          offsets.push(index + Math.min(at, written.length - 1));
        }
      }
      offsets.push(text.length);
      return exact.find(composed).map(({ start, end }) => ({
        start: offsets[start],
        end: offsets[end],
      }));
    },
  };
}

/** Matches `wanted` exactly, except that a line has as many blanks at its end as are asked for. */
function exactPattern(wanted: string): Pattern {
  const lines = wanted.replace(/\r\n?/g, "\n").split("\n");
  const whole = lines.map((line, i) => i < lines.length - 1 ? line.trimEnd() : line).join("\n");
  const core = whole.trimEnd();
  const tail = whole.slice(core.length);

  const next = (text: string, from: number): number => {
    for (let at = text.indexOf(core, from); at >= 0; at = text.indexOf(core, at + 1)) {
      const after = text.slice(at + core.length, at + whole.length);
      if (tail.startsWith(after) || after.startsWith("\n")) return at;
    }
    return -1;
  };
  return {
    seesBlanks: false,
    refill() {},
    test: (text) => next(text, 0) >= 0,
    find(text) {
      const spans = [];
      for (let at = next(text, 0); at >= 0; at = next(text, at + core.length)) {
        spans.push({ start: at, end: at + core.length });
      }
      return spans;
    },
  };
}

/**
 * Compiles an RE2 pattern, in which `^` and `$` hold at the ends of each line.
 *
 * @throws {UsageError} If it is malformed, too large, or needs backtracking.
 */
export async function regexPattern(source: string, clock: Clock): Promise<Pattern> {
  const budget = new RegexBudget(clock, source);
  const { RE2JS } = await import("re2js");
  let regex: ReturnType<typeof RE2JS.compile>;
  try {
    regex = RE2JS.compile(source, RE2JS.MULTILINE);
  } catch (cause) {
    throw new UsageError(`Cannot use /${source}/: ${explain(source, cause)}`, { cause });
  }
  if (regex.programSize() > MAX_REGEX_STEPS) {
    throw new UsageError(
      `Cannot use /${source}/: it takes ${regex.programSize()} steps a character, ` +
        `and the limit is ${MAX_REGEX_STEPS}\nUse + or * in place of large counts`,
    );
  }
  const test = (text: string): boolean => budget.spend(() => regex.test(text));
  return {
    seesBlanks: true,
    refill: () => budget.refill(),
    test,
    find(text) {
      // Asking whether there is a match is several times faster than asking where.
      if (!test(text)) return [];
      const spans = [];
      const matcher = regex.matcher(text);
      while (budget.spend(() => matcher.find())) {
        spans.push({ start: matcher.start(), end: matcher.end() });
      }
      return spans;
    },
  };
}

/** The RE2 form of `pattern`. `^` and `$` hold at the ends of each line, with the flag or without. */
export function regexOf({ source, flags }: RegExp): string {
  const modes = flags.replace(/[^is]/g, "");
  const escaped = source.replace(
    /\\(?:u([\da-f]{4})|u\{([\da-f]+)\}|.)/gi,
    (all, short, long) => short ?? long ? `\\x{${short ?? long}}` : all,
  );
  return modes ? `(?${modes})${escaped}` : escaped;
}

function explain(source: string, error: unknown): string {
  const reason = messageOf(error).replace(/^error parsing regexp: /, "")
    // The engine quotes the pattern with our flag in front of it.
    .replace(`\`(?m)${source}\``, () => `\`${source}\``);
  const unsupported = (what: string): string =>
    `${what} cannot be matched in linear time\nRewrite the pattern without them`;
  if (/`\\[1-9k]/.test(reason)) return unsupported("back-references");
  if (/`\(\?[=!<]/.test(reason) && /\(\?<?[=!]/.test(source)) {
    return unsupported("look-ahead and look-behind");
  }
  return `${reason}\nThe syntax is RE2's; a backslash makes punctuation literal`;
}
