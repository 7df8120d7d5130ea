// The parts of a typed line by which its echo is recognised.

import { squeeze } from "./echo.ts";

/** This much of each end of a line is looked for, so that similar lines are told apart. */
const END_LENGTH = 48;

/** What an app may show in another form: a Tab that completes, a letter outside its code page. */
const ALTERABLE = /[^ -~]/;
const CONTROL = /\p{Cc}/u;

/** The beginning of a line as far as it is sure to show unchanged, or else up to a Tab. */
export function headOf(line: string): string {
  const start = line.trimStart().slice(0, 4 * END_LENGTH);
  const [plain, exact] = [ALTERABLE, CONTROL].map((stop) => squeeze(start.split(stop)[0]));
  return (plain.length > 1 ? plain : exact).slice(0, END_LENGTH);
}

/** The same for its end. */
export function tailOf(line: string): string {
  const end = line.slice(-4 * END_LENGTH);
  const [plain, exact] = [ALTERABLE, CONTROL].map((stop) => squeeze(end.split(stop).at(-1)!));
  return (plain.length > 1 ? plain : exact).slice(-END_LENGTH);
}
