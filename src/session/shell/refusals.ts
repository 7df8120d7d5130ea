// Why a shell is not started, or a command not run. Nothing has been typed in any of these cases.

import { abridge } from "../../support/abridge.ts";
import { DureError, UsageError } from "../../support/errors.ts";
import type { Terminal } from "../../terminal/terminal.ts";

const QUOTED_LENGTH = 200;

export function notInteractive(argument: string): UsageError {
  return new UsageError(
    `With ${JSON.stringify(argument)}, the shell would not report its prompts\n` +
      'Leave it out and use "dure exec", or start the shell with "dure run"',
  );
}

export function notAShell(): DureError {
  return new DureError(
    "The session is not a shell that reports its prompts, so dure cannot run a command in it\n" +
      'Start one with "dure shell", or type into this one with "dure send"',
  );
}

export function incompleteCommand(): UsageError {
  return new UsageError(
    "The command is incomplete, so it was not run\nClose its quotes and brackets, and end its last line",
  );
}

export function halfTypedLine(terminal: Terminal): DureError {
  return new DureError(
    `The shell's line is not empty: ${lastRow(terminal)}\n` +
      'Finish it, or drop it with "dure send SESSION --key ctrl+c"',
  );
}

export function busyShell(terminal: Terminal): DureError {
  const { claim, phase } = terminal.prompts;
  const what = claim !== undefined
    ? `is still running ${quoted(claim)}`
    : phase === "running"
    ? "is running a command"
    : phase === "prompt"
    ? "is being typed into"
    : "has not shown its prompt";
  return new DureError(
    `The shell ${what}, and shows: ${lastRow(terminal)}\n` +
      'Wait with "dure wait SESSION --until-prompt", or answer or interrupt it with "dure send"',
  );
}

export function lacking(what: string): DureError {
  return new DureError(
    `The shell lacks ${what}, so it cannot report its commands\n` +
      'Use another shell, or type into this one with "dure send"',
  );
}

export function onSystemHost(): DureError {
  return new DureError(
    "The shell runs on Windows' own console host, which may reorder its marks and rewrite its output\n" +
      'Start it on the bundled host ("dure doctor" says why that is not in use), or use "dure send"',
  );
}

function lastRow({ model }: Terminal): string {
  return quoted(model.screen.lines().findLast((row) => row !== "") ?? "");
}

function quoted(text: string): string {
  return JSON.stringify(abridge(text, QUOTED_LENGTH));
}
