import { UsageError } from "../src/support/errors.ts";
import { closest } from "../src/support/suggest.ts";
import { type Command, type Flag, flagsOf, usageOf } from "./command.ts";

/**
 * A command line, read against its command's entry in the table.
 *
 * It is read here and not by `@std/cli`'s `parseArgs`, which reinterprets what users type: it takes
 * the value in `--until "-->"` for a flag, and the text in `--paste true` for that flag's value.
 */
export class Invocation {
  /** The operands, less the session and the program. */
  readonly operands: string[] = [];
  /** Another program's command line, for a command that takes one. */
  readonly program: string[] = [];
  readonly session: string | undefined;
  #values = new Map<string, string[]>();

  /**
   * @param main The URL of the entry module, from which dure starts more of itself.
   * @throws {UsageError}
   */
  constructor(readonly command: Command, args: readonly string[], readonly main?: string) {
    const rest = [...args];
    let flagsEnded = false;
    for (let arg; (arg = rest.shift()) !== undefined;) {
      if (!flagsEnded && arg === "--") flagsEnded = true;
      else if (!flagsEnded && /^-(-|[a-z])/i.test(arg)) this.#readFlag(arg, rest);
      else if (command.takesProgram && (flagsEnded || this.#hasAllOperands)) {
        this.program.push(arg, ...rest.splice(0));
      } else this.operands.push(arg);
    }
    this.session = command.session && (this.text("id") ?? this.operands.shift());
    if (!this.has("help")) this.#checkOperands();
  }

  has(flag: string): boolean {
    return this.#values.has(flag);
  }

  text(flag: string): string | undefined {
    return this.all(flag)[0];
  }

  all(flag: string): readonly string[] {
    return this.#values.get(flag) ?? [];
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

  /** An error about this command line, which by default points to the command's help. */
  fault(cause: string, next = `See: dure ${this.command.name} --help`): UsageError {
    return new UsageError(`${cause}\n${next}`);
  }

  get #hasAllOperands(): boolean {
    return this.operands.length >= (this.command.operands?.length ?? 0);
  }

  get #takesText(): boolean {
    return this.command.operands?.includes("[TEXT]") ?? false;
  }

  #readFlag(arg: string, rest: string[]): void {
    const [, name, inline] = /^--?([^=]*)(?:=(.*))?$/s.exec(arg === "-h" ? "--help" : arg)!;
    const flags = flagsOf(this.command);
    if (!Object.hasOwn(flags, name) || !(arg.startsWith("--") || arg === "-h")) {
      throw this.fault(
        `"dure ${this.command.name}" has no option ${arg.split("=")[0]}`,
        this.#adviceOnFlag(name, Object.keys(flags)),
      );
    }
    const flag = flags[name];
    if (this.has(name) && flag.value && !flag.repeats) throw this.fault(`--${name} is given twice`);
    const value = this.#checkValue(name, flag, inline ?? (flag.value ? rest.shift() : undefined));
    this.#values.set(name, [...this.all(name), value]);
  }

  #adviceOnFlag(name: string, known: string[]): string | undefined {
    const meant = closest(name, known);
    if (meant) return `Did you mean --${meant}?`;
    if (this.#takesText) return "If it is text and not an option, put -- before it";
    const spelledOut = known.find((flag) => flag[0] === name);
    return spelledOut && `Did you mean --${spelledOut}?`;
  }

  #checkValue(name: string, flag: Flag, value: string | undefined): string {
    if (!flag.value) {
      if (value !== undefined) throw this.fault(`--${name} takes no value`);
      return "";
    }
    if (value === undefined) throw this.fault(`--${name} needs a value: --${name} ${flag.value}`);
    if (!flag.choices) return value;
    if (flag.choices.includes(value.toLowerCase())) return value.toLowerCase();
    throw this.fault(`--${name} takes ${flag.choices.join(", ")}, not ${JSON.stringify(value)}`);
  }

  #checkOperands(): void {
    const { session, operands = [], takesProgram } = this.command;
    const required = operands.filter((name) => !name.startsWith("["));
    const missing = session === "required" && this.session === undefined
      ? "SESSION"
      : required[this.operands.length] ?? (takesProgram && !this.program[0] ? "COMMAND" : "");
    const usage = `Usage: ${usageOf(this.command)}`;
    if (missing) throw this.fault(`${missing.replace("…", "")} is missing`, usage);
    const extra = operands.at(-1)?.endsWith("…") ? undefined : this.operands[operands.length];
    if (extra !== undefined) {
      const next = this.#takesText
        ? "Put all of the text in quotes, and each key after --key"
        : usage;
      throw this.fault(`Unexpected argument ${JSON.stringify(extra)}`, next);
    }
  }
}
