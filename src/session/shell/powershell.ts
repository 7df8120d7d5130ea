// A command is not typed into PowerShell, where a tab would complete, a quote might be paired and
// each key would repaint the line. A key handler of PSReadLine takes all of it, and enters it.

import { LATE, within } from "../../ports/clock.ts";
import { DureError } from "../../support/errors.ts";
import { markParameter } from "../../terminal/mark_filter.ts";
import { type CommandRun, type Dialect, followCommand, nextMark } from "./dialect.ts";
import { COMMAND_END, EXEC_KEY, powerShellSetup, SETUP_VARIABLE } from "./powershell_setup.ts";
import { halfTypedLine, incompleteCommand, notInteractive } from "./refusals.ts";

/** How long the line editor may take to answer the key. Its first start can take seconds. */
export const KEY_HANDLER_MS = 30_000;

/** PowerShell takes any start of a parameter's name. */
const RUNS_AND_EXITS = ["command", "commandwithargs", "cwa", "file", "encodedcommand", "ec"];

export const powerShell: Dialect = {
  countsPrompts: true,

  checkArguments(args) {
    const wrong = args.find((argument) => {
      const name = /^(?:--?|\/)(\w+)$/.exec(argument)?.[1].toLowerCase();
      if (name === undefined) return /\.ps1$/i.test(argument);
      return name.startsWith("noni") || RUNS_AND_EXITS.some((each) => each.startsWith(name));
    });
    if (wrong) throw notInteractive(wrong);
  },

  launch(command, secret) {
    return {
      command: [...command, "-NoExit", "-Command", `Invoke-Expression $env:${SETUP_VARIABLE}`],
      variables: { [SETUP_VARIABLE]: `& {${powerShellSetup(secret)}}` },
    };
  },

  prepare: (command) => (run) => enter(run, command),
};

async function enter(run: CommandRun, command: string): Promise<number | undefined> {
  const { prompts, input, clock } = run.terminal;
  const nextReply = async () => {
    const mark = await nextMark(run, (mark) => markParameter(mark, "reply") !== undefined);
    return markParameter(mark, "reply");
  };
  {
    // An attached person's keys must not land in the middle of the command.
    using _reserved = input.reserve(() => {});
    const reply = nextReply();
    await prompts.write(EXEC_KEY, { entersLine: false });
    const answer = await within(clock, KEY_HANDLER_MS, reply);
    if (answer === "typed") throw halfTypedLine(run.terminal);
    if (answer === LATE) {
      // A handler that wakes later must not wait for a command, and swallow the user's keys.
      prompts.marks.once((mark) => {
        if (markParameter(mark, "reply") === "ready") input.offer(COMMAND_END);
      });
      throw new DureError(
        "PowerShell's line editor did not take the command\nPress Ctrl+C in it, and try again",
      );
    }
    const encoded = new TextEncoder().encode(command).toBase64();
    prompts.write(encoded + COMMAND_END, { entersLine: false }).catch(() => {});
  }
  return await Promise.race([
    followCommand(run),
    nextReply().then(() => Promise.reject(incompleteCommand())),
  ]);
}
