/** Chooses what a replay should wait for, from the screens before and after some input. */
import type { ScreenView, ViewRow } from "./screen_watcher.ts";

const MAX_PHRASE_LENGTH = 40;
/** What differs between runs or machines: numbers, paths, user names and the day of the week. */
const UNSTABLE_WORD = /[\p{N}/\\@]|^\W*(Mon|Tues?|Wed(nes)?|Thu(rs)?|Fri|Sat(ur)?|Sun)(day)?\W*$/u;
/** Wide gaps, and the lines and blocks that boxes are drawn with. */
const PHRASE_BREAK = / {2,}|[\u2500-\u259f]+/;

export type PromptWait = { readonly until: string } | { readonly untilRegex: string };

/** Words that only `after` shows. Those that were drawn last are the best sign that the app is done. */
export function newPhrase(before: ScreenView, after: ScreenView, typed = ""): string | undefined {
  const rows = after.rows.toReversed().sort((a, b) => b.delayMs - a.delayMs);
  return phraseMissingFrom(`${textOf(before)}\n${typed}`, rows);
}

/** Words that only `before` shows. */
export function gonePhrase(before: ScreenView, after: ScreenView): string | undefined {
  return phraseMissingFrom(textOf(after), before.rows);
}

/** A wait for the prompt that the cursor is at, with a wildcard for the part that can differ. */
export function promptWait({ prompt, isAlternate }: ScreenView): PromptWait | undefined {
  const [ending] = /[\]) ]?[>$#%:?❯»]{1,3}$/.exec(prompt) ?? [];
  if (isAlternate || ending === undefined) return undefined;
  const words = prompt.split(" ");
  const unstable = words.findIndex((word) => UNSTABLE_WORD.test(word));
  if (unstable < 0) return { until: prompt };
  const escape = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return { untilRegex: `${escape(words.slice(0, unstable).join(" "))}.*${escape(ending)}$` };
}

/** Whether `typed` has only been echoed, by the one or two rows of a field or a command line. */
export function isEcho(before: ScreenView, after: ScreenView, typed: string): boolean {
  const echo = typed.trim();
  const changed = after.rows.flatMap(({ text, varies }, row) => {
    const old = before.rows[row]?.text ?? "";
    return varies || text === old ? [] : [{ text, old }];
  });
  return changed.length <= 2 && changed.some(({ text, old }) => {
    // Only where the change begins, or a command of one letter would be found in its own answer.
    let start = 0;
    while (start < text.length && (text[start] === old[start] || text[start] === " ")) start++;
    return text.slice(Math.max(start - echo.length, 0), start + echo.length).includes(echo);
  });
}

function phraseMissingFrom(known: string, rows: readonly ViewRow[]): string | undefined {
  return rows.values().filter(({ isSteady, varies }) => isSteady && !varies)
    .flatMap(({ text }) => phrasesIn(text)).find((phrase) => !known.includes(phrase));
}

/** Each run of stable words, and each run that is left of it as its first word is taken away. */
function* phrasesIn(row: string): Generator<string> {
  for (const part of row.split(PHRASE_BREAK)) {
    const words = part.trim().split(" ");
    for (let first = 0; first < words.length; first++) {
      let phrase = "";
      for (const word of words.slice(first)) {
        if (UNSTABLE_WORD.test(word) || phrase.length + word.length > MAX_PHRASE_LENGTH) break;
        phrase += `${word} `;
      }
      // Dots at the end may be an animation.
      phrase = phrase.replace(/[. …]+$/, "");
      if (/(\p{L}.*){3}/u.test(phrase)) yield phrase;
    }
  }
}

/** Also with the rows joined, since a check takes a line that wraps for one line. */
function textOf({ rows }: ScreenView): string {
  return ["\n", "", " "].map((joint) => rows.map(({ text }) => text).join(joint)).join("\n");
}
