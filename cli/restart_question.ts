import type { Context } from "../src/session/client/context.ts";
import type { RestartPlan } from "../src/session/client/restart.ts";
import { DureError } from "../src/support/errors.ts";
import { quoteCommand } from "../src/support/quote.ts";
import { escapeControls, reportWarning, stderr } from "./output.ts";
import { askLine } from "./standard_input.ts";

/**
 * Shows all that a restart would run and write, and asks `question`. Gives undefined for an answer
 * that is neither yes nor no, which is also what Ctrl+C leaves.
 *
 * @throws {DureError} If there is no terminal to ask on.
 */
export async function askToRestart(
  { host }: Context,
  { session: { id, name, log }, command, directory, warnings }: RestartPlan,
  question: string,
): Promise<boolean | undefined> {
  const lines = [
    `Session ${id}${name === undefined ? "" : ` (${name})`} was interrupted.`,
    `  command:    ${quoteCommand(command)}`,
    `  directory:  ${directory}`,
    ...log === undefined ? [] : [`  appends to: ${log}`],
    ...host.processes.isElevated() ? ["  runs as:    administrator"] : [],
  ];
  stderr.line(lines.map(escapeControls).join("\n"));
  warnings.forEach(reportWarning);
  const answer = await askLine(question);
  if (answer === undefined) {
    throw new DureError("There is no terminal to ask on\nTo restart without a question, add --yes");
  }
  return /^(y|yes)$/i.test(answer) ? true : /^(n|no)$/i.test(answer) ? false : undefined;
}
