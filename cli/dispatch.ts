import {
  firstFailure,
  messageOf,
  NoSuchSessionError,
  TimeoutError,
  UsageError,
} from "../src/support/errors.ts";
import { closest } from "../src/support/suggest.ts";
import type { Command } from "./command.ts";
import { commandNamed, firstWords } from "./commands.ts";
import { commandHelp, overview } from "./help.ts";
import { Invocation } from "./invocation.ts";
import { adviceForWord } from "./other_words.ts";
import { reportError, stderr, stdout } from "./output.ts";
import { keepOnlyFfi } from "./roles/own_command.ts";
import { VERSION } from "./version.ts";

/**
 * Carries out a command line and gives its exit status. Every failure becomes a message.
 *
 * @param main The URL of the entry module.
 */
export async function dispatch(args: readonly string[], main: string): Promise<number> {
  try {
    return await run(args, main);
  } catch (error) {
    return reportFailure(error);
  }
}

/** Prints what was thrown, and gives the exit status for it. */
export function reportFailure(error: unknown): number {
  const cause = firstFailure(error);
  if (cause instanceof TimeoutError && cause.screen !== "") {
    reportError(`${cause.message}. The screen was:`);
    stderr.line(cause.screen);
  } else reportError(messageOf(cause));
  return statusOf(cause);
}

async function run(args: readonly string[], main: string): Promise<number> {
  const at = args.findIndex((arg) => arg !== "--verbose");
  const [name, ...rest] = at < 0 ? [] : args.slice(at);
  if (name === undefined) {
    stderr.line(overview(stderr));
    return 2;
  }
  if (name === "--version" || name === "-V") return print(`dure ${VERSION}`);
  if (name === "--help" || name === "-h" || name === "help") {
    const topic = rest.find((word) => !word.startsWith("-"));
    return print(topic === undefined ? overview(stdout) : commandHelp(stdout, find(topic)));
  }

  const command = find(name);
  const invocation = new Invocation(command, [...args.slice(0, at), ...rest], main);
  if (invocation.has("help")) return print(commandHelp(stdout, command));
  const { default: action } = await command.load();
  if (!command.usesFiles) keepOnlyFfi();
  return await action(invocation);
}

function find(name: string): Command {
  const command = commandNamed(name);
  if (command) return command;
  const isFlag = name.startsWith("-");
  const meant = closest(name, firstWords(isFlag));
  throw new UsageError(
    `There is no ${isFlag ? "option" : "command"} ${JSON.stringify(name)}\n` +
      (adviceForWord(name) ?? (meant ? `Did you mean "dure ${meant}"?` : 'See "dure --help"')),
  );
}

function print(text: string): number {
  stdout.line(text);
  return 0;
}

function statusOf(error: unknown): number {
  if (error instanceof UsageError) return 2;
  if (error instanceof NoSuchSessionError) return 3;
  return error instanceof TimeoutError ? 4 : 1;
}
