// What differs from one shell to the next: how it is started, and how a command is entered.

import type { Environment } from "../../ports/pseudoconsole.ts";
import type { PromptMark } from "../../screen/prompt_marks.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import type { CommandOutput } from "./command_output.ts";

export interface ShellLaunch {
  readonly command: readonly string[];
  /** To set on top of the session's environment. */
  readonly variables: Environment;
}

/** One command's hold on its shell, which is at an empty prompt to begin with. */
export interface CommandRun {
  readonly terminal: Terminal;
  readonly output: CommandOutput;
  /** Disposed when the command or the shell has ended. */
  readonly scope: DisposableStack;
}

export interface Dialect {
  /** See `MarkSignature.isCounted`. */
  readonly countsPrompts: boolean;
  /** @throws {UsageError} For arguments with which the shell would show no prompt. */
  checkArguments(args: readonly string[]): void;
  launch(command: readonly string[], secret: string): ShellLaunch;
  /**
   * Gives what enters `command`, captures its output, and resolves with its status if that is known.
   * Its first input is written before it awaits anything.
   *
   * @throws {UsageError} For a command that the shell cannot be given.
   */
  prepare(command: string): (run: CommandRun) => Promise<number | undefined>;
}

/** Resolves with the shell's next mark that passes `test`. */
export function nextMark(
  { terminal, scope }: CommandRun,
  test: (mark: PromptMark) => boolean,
): Promise<PromptMark> {
  return new Promise((resolve) =>
    scope.use(terminal.prompts.marks.add((mark) => test(mark) && resolve(mark)))
  );
}

/** Captures the output between the marks of the next command, and resolves with its status. */
export function followCommand(
  { terminal, output, scope }: CommandRun,
): Promise<number | undefined> {
  const { prompts } = terminal;
  return new Promise((resolve) => {
    const listening = scope.use(prompts.marks.add(({ kind }) => {
      if (kind === "C") output.begin();
      if (kind !== "D") return;
      listening[Symbol.dispose]();
      output.end();
      resolve(prompts.exitCode);
    }));
  });
}
