import { parseArgs } from "@std/cli/parse-args";
import { parseDuration } from "../src/support/duration.ts";
import { UsageError } from "../src/support/errors.ts";
import { closest } from "../src/support/suggest.ts";
import {
  type Command,
  flagOfLetter,
  type Flags,
  flagsOf,
  sessionChoosersOf,
  takesSeveralSessions,
  usageOf,
} from "./command.ts";

const YEAR_MS = 365 * 86_400_000;

/** An operand, or a flag as `--name` or `--name=value`. */
type Word = { readonly operand: string } | { readonly flag: string };

/** A command line, read against its command's entry in the table. */
export class Invocation {
  /** The flags and operands in the order given, less the sessions and the program. */
  #words: Word[] = [];
  /** Another program's command line, for a command that takes one. */
  readonly program: string[] = [];
  /** The ids and names of the sessions that it means. */
  readonly sessions: readonly string[];
  #flags: Flags;
  #values: Record<string, boolean | string[]>;

  /**
   * @param main The URL of the entry module, from which dure starts more of itself.
   * @throws {UsageError}
   */
  constructor(readonly command: Command, args: readonly string[], readonly main?: string) {
    this.#flags = flagsOf(command);
    const rest = [...args];
    let flagsEnded = false;
    for (let arg; (arg = rest.shift()) !== undefined;) {
      if (!flagsEnded && arg === "--") flagsEnded = true;
      else if (!flagsEnded && this.#isLetters(arg)) rest.unshift(...this.#spelledOut(arg));
      else if (!flagsEnded && /^-(-|[a-z])/i.test(arg)) {
        this.#words.push({ flag: this.#withValue(arg, rest) });
      } else if (command.takesProgram && (flagsEnded || this.#hasAllOperands)) {
        this.program.push(arg, ...rest.splice(0));
      } else this.#words.push({ operand: arg });
    }
    this.#values = this.#parseFlags();
    this.sessions = this.#takeSessions();
    if (!this.has("help")) this.#checkOperands();
  }

  /** The operands, less the sessions and the program. */
  get operands(): string[] {
    return this.#words.flatMap((word) => "operand" in word ? [word.operand] : []);
  }

  has(flag: string): boolean {
    return this.#values[flag] === true || this.all(flag).length > 0;
  }

  text(flag: string): string | undefined {
    return this.all(flag)[0];
  }

  all(flag: string): readonly string[] {
    const values = this.#values[flag];
    if (!Array.isArray(values)) return [];
    return this.#flags[flag].choices ? values.map((value) => value.toLowerCase()) : values;
  }

  /** A flag's value as a plain decimal number within a range. */
  number(flag: string, range: { min: number; max: number; whole?: boolean }): number | undefined {
    const text = this.text(flag);
    if (text === undefined) return undefined;
    const value = (range.whole ? /^\d+$/ : /^(\d+\.?\d*|\.\d+)$/).test(text) ? Number(text) : NaN;
    if (value >= range.min && value <= range.max) return value;
    throw this.fault(
      `--${flag} takes a ${range.whole ? "whole " : ""}number from ${range.min} to ${range.max}, ` +
        `not ${JSON.stringify(text)}`,
    );
  }

  /** A flag's value as a time, in milliseconds. */
  duration(flag: string, text: string | undefined = this.text(flag)): number | undefined {
    if (text === undefined) return undefined;
    const ms = parseDuration(text);
    if (ms !== undefined && ms <= YEAR_MS) return ms;
    throw this.fault(
      `--${flag} takes a time of up to a year, not ${JSON.stringify(text)}`,
      "Give seconds, as in 90 or 0.5, or add a unit: 500ms, 2s, 5m, 1h",
    );
  }

  /** Each use of one of `flags`, and each operand if `undefined` is among them, in their order. */
  inOrder<Name extends string | undefined>(
    flags: readonly Name[],
  ): { flag: Name; value: string }[] {
    return this.#words.flatMap((word) => {
      const [, name, value = ""] = "flag" in word
        ? /^--?([^=]*)(?:=(.*))?$/s.exec(word.flag)!
        : [, undefined, word.operand];
      return flags.includes(name as Name) ? [{ flag: name as Name, value }] : [];
    });
  }

  /** An error about this command line, which by default points to the command's help. */
  fault(cause: string, next = `See: dure ${this.command.name} --help`): UsageError {
    return new UsageError(`${cause}\n${next}`);
  }

  get #hasAllOperands(): boolean {
    const { session, operands = [] } = this.command;
    const lacksSession = session !== undefined && this.inOrder(["id"]).length === 0;
    return this.operands.length >= operands.length + Number(lacksSession);
  }

  /** Whether `arg` is one or more short flags, of which only the last may take a value: `-ds`. */
  #isLetters(arg: string): boolean {
    return /^-[a-z]+$/i.test(arg) && [...arg.slice(1)].every((letter, index) => {
      const name = flagOfLetter(this.#flags, letter);
      return name && (!this.#flags[name].value || index === arg.length - 2);
    });
  }

  #spelledOut(letters: string): string[] {
    return [...letters.slice(1)].map((letter) => `--${flagOfLetter(this.#flags, letter)}`);
  }

  /** Joins a flag to its value. `parseArgs` would take the value in `--until "-->"` for a flag. */
  #withValue(arg: string, rest: string[]): string {
    const [, name, inline] = /^--([^=]*)(=.*)?$/s.exec(arg) ?? [];
    if (!Object.hasOwn(this.#flags, name)) return arg;
    const { value } = this.#flags[name];
    if (!value && inline) throw this.fault(`--${name} takes no value`);
    if (!value || inline) return arg;
    if (rest.length === 0) throw this.fault(`--${name} needs a value: --${name} ${value}`);
    return `${arg}=${rest.shift()}`;
  }

  /** `parseArgs` sees no operand: it would take the text in `--paste true` for that flag's value. */
  #parseFlags(): Record<string, boolean | string[]> {
    const flags = Object.entries(this.#flags);
    const valued = flags.flatMap(([name, { value }]) => value ? [name] : []);
    const values = parseArgs(this.#words.flatMap((word) => "flag" in word ? [word.flag] : []), {
      string: valued,
      collect: valued,
      boolean: flags.flatMap(([name, { value }]) => value ? [] : [name]),
      unknown: (arg: string) => {
        throw this.#unknownFlag(arg.split("=")[0]);
      },
    }) as Record<string, boolean | string[]>;

    for (const name of valued) {
      const { repeats, choices } = this.#flags[name];
      const given = values[name] as string[];
      if (given.length > 1 && !repeats) throw this.fault(`--${name} is given twice`);
      const wrong = choices && given.find((value) => !choices.includes(value.toLowerCase()));
      if (wrong === undefined) continue;
      throw this.fault(`--${name} takes ${choices!.join(", ")}, not ${JSON.stringify(wrong)}`);
    }
    return values;
  }

  #unknownFlag(written: string): UsageError {
    const cause = `"dure ${this.command.name}" has no option ${written}`;
    const name = written.replace(/^--?/, "");
    if (name === "host") {
      return this.fault("--host goes first", `As in: dure --host DESTINATION ${this.command.name}`);
    }
    const forTmux = /^-[^-]{1,3}$/.test(written) &&
      [...name].map((letter) => this.command.advice?.[`-${letter}`]).find(Boolean);
    if (forTmux) return this.fault(cause, forTmux);
    const known = Object.keys(this.#flags);
    const takesText = this.command.operands?.includes("[TEXT]…");
    const meant = closest(name, known) ?? (takesText ? "" : known.find((flag) => flag[0] === name));
    const advice = takesText ? "If it is text and not an option, put -- before it" : undefined;
    return this.fault(cause, meant ? `Did you mean --${meant}?` : advice);
  }

  #takeSessions(): string[] {
    const { session } = this.command;
    const sessions = [...this.all("id")];
    while (takesSeveralSessions(this.command) || (session && sessions.length === 0)) {
      const at = this.#words.findIndex((word) => "operand" in word);
      if (at < 0) break;
      sessions.push(this.operands[0]);
      this.#words.splice(at, 1);
    }
    return sessions;
  }

  #checkOperands(): void {
    const { session = "optional", operands = [], takesProgram, takesShell, mayStart } =
      this.command;
    const usage = `Usage: ${usageOf(this.command)}`;
    const choices = [
      ...this.sessions.length > 0 ? ["SESSION"] : [],
      ...sessionChoosersOf(this.command).filter((name) => this.has(name)).map((it) => `--${it}`),
    ];
    if (choices.length > 1) throw this.fault(`Give ${choices.join(" or ")}, but only one`, usage);

    const required = operands.filter((name) => !name.startsWith("["));
    const lacksProgram = takesProgram && !this.program[0] &&
      (this.program.length > 0 || !(takesShell || mayStart));
    const missing = session !== "optional" && session !== "any" && choices.length === 0
      ? mayStart ? "NAME" : "SESSION"
      : required[this.operands.length]?.replace("…", "") ?? (lacksProgram ? "COMMAND" : "");
    const advice = this.command.advice?.[missing];
    if (missing) throw this.fault(`${missing} is missing`, advice ? `${usage}\n${advice}` : usage);
    const extra = operands.at(-1)?.endsWith("…") ? undefined : this.operands[operands.length];
    if (extra !== undefined) {
      throw this.fault(`Unexpected argument ${JSON.stringify(extra)}`, usage);
    }
  }
}
