// cmd's prompt can carry marks, but no status and no count. So a variable in front of the command
// marks its start, and once the prompt is back, a second line prints %errorlevel%.

import { encodeText } from "../../keys/encode.ts";
import { pressesInterrupt } from "../../terminal/app_input.ts";
import { cmdCommands } from "./cmd_lines.ts";
import { type CommandRun, type Dialect, nextMark } from "./dialect.ts";
import { notInteractive } from "./refusals.ts";

/** What cmd gives for a line that it cannot parse, when that is its only one. */
const SYNTAX_ERROR = 1;
/** STATUS_CONTROL_C_EXIT, which is what a program that Ctrl+C has ended gives. */
const INTERRUPTED = 0xc000013a;

export const cmd: Dialect = {
  countsPrompts: false,

  checkArguments(args) {
    // All that follows /k is a command.
    const [first] = args.filter((argument) => /^\/[ckqr]/i.test(argument));
    if (first && !/^\/k$/i.test(first)) throw notInteractive(first);
  },

  launch(command, secret) {
    const mark = (kind: string) => `$e]133;${kind};dure=${secret}$e\\`;
    const echoMark = `echo ${mark("C").replaceAll("$e", "\x1b")}`;
    return {
      // By a command, which comes after any AutoRun that sets a prompt. Its quotes are in variables,
      // since cmd does not read them as they are escaped on a command line.
      command: withFirstCommand(command, "%DURE_BEFORE%%PROMPT%%DURE_AFTER%"),
      variables: {
        DURE_BEFORE: `set "PROMPT=$e]9;9;$P$e\\${mark("A")}`,
        DURE_AFTER: `${mark("B")}"&set DURE_BEFORE=&set DURE_AFTER=`,
        // `ver` sets the errorlevel to 0, which most built-in commands leave as it was.
        DURE_EXEC: `ver>nul&${echoMark}`,
        DURE_NEXT: echoMark,
        // A tab that is typed would complete a file name.
        DURE_TAB: "\t",
      },
    };
  },

  prepare(text) {
    const commands = cmdCommands(text);
    return (run) => new CmdRun(run).all(commands);
  },
};

/** Has cmd run `first` at its start, ahead of any command that it has been given with /k. */
function withFirstCommand(command: readonly string[], first: string): string[] {
  const at = command.findIndex((argument) => /^\/k$/i.test(argument));
  const [before, given] = at < 0 ? [command, []] : [command.slice(0, at), command.slice(at + 1)];
  if (given.length === 0) return [...before, "/k", first];
  // cmd takes the quotes off a whole command line, and leaves them on the path of a program.
  const isWholeLine = given.length === 1 && !/^[^&|]*[\\/][^&|]*\.(bat|cmd|exe)$/i.test(given[0]);
  return [...before, "/k", ...isWholeLine ? [`${first}&${given[0]}`] : [`${first}&`, ...given]];
}

/** Enters one text's commands in turn, and then asks for the status. */
class CmdRun {
  #run: CommandRun;
  #isInterrupted = false;
  /** Whether somebody has pressed Enter meanwhile, and so may have entered a command. */
  #isShared = false;
  /** How many prompts have shown since then. */
  #sharedPrompts = 0;

  constructor(run: CommandRun) {
    this.#run = run;
    const { prompts } = run.terminal;
    run.scope.use(prompts.typing.add((text, entersLine) => {
      this.#isShared ||= entersLine;
      this.#isInterrupted ||= pressesInterrupt(text);
    }));
    run.scope.use(prompts.marks.add(({ kind }) => {
      if (kind === "B" && this.#isShared) this.#sharedPrompts++;
    }));
  }

  async all(commands: readonly string[][]): Promise<number | undefined> {
    const { prompts } = this.#run.terminal;
    for (const [index, lines] of commands.entries()) {
      const hasRun = await this.#one(lines, index === 0 ? "DURE_EXEC" : "DURE_NEXT");
      if (this.#sharedPrompts > 1 || prompts.hasTypedText()) return undefined;
      if (!hasRun) return SYNTAX_ERROR;
      if (this.#isInterrupted) break;
    }
    const status = await this.#askStatus();
    return status === 0 && this.#isInterrupted ? INTERRUPTED : status;
  }

  /** Resolves at the next real prompt, with whether cmd could parse the command. */
  async #one(lines: readonly string[], variable: string): Promise<boolean> {
    const { terminal: { prompts, model }, output } = this.#run;
    let hasRun = false;
    /** The line of the last prompt, until the cursor has left it. */
    let promptLine: number | undefined;
    using listening = new DisposableStack();
    this.#run.scope.use(listening);
    // Only a line that cmd cannot parse has output before the mark.
    output.begin({ skippedLines: lines.length });
    output.withhold();
    listening.use(prompts.marks.add(({ kind }) => {
      if (kind === "C" && !hasRun) {
        hasRun = true;
        output.discard();
        output.begin({ skippedLines: 1 });
      } else if (kind === "A") {
        // cmd puts a line end of its own before each prompt.
        output.end({ withholdsLineEnd: true });
        output.begin();
        promptLine = undefined;
      } else if (kind === "B") promptLine = model.screen.lineNumber;
    }));
    // A batch file that echoes its commands shows a prompt before each, and then goes on.
    listening.use(model.changes.add(() => {
      if (promptLine !== undefined && promptLine !== model.screen.lineNumber) output.release();
    }));
    await this.#type(`%${variable}%&${lines.join("\n")}`);
    await this.#realPrompt();
    output.discard();
    return hasRun;
  }

  async #askStatus(): Promise<number | undefined> {
    const { model, prompts } = this.#run.terminal;
    using capture = model.screen.capture();
    const answered = nextMark(this.#run, ({ kind }) => kind === "B");
    await this.#type("echo dure: status %errorlevel%");
    await answered;
    const [, status] = /^.*%errorlevel%\s+dure: status (-?\d+)\s*\n/.exec(capture.takeAll()) ?? [];
    if (status === undefined) return undefined;
    // cmd itself ran that line, so no batch file has echoed the prompt after it.
    prompts.markConfirmed();
    return Number(status) >>> 0;
  }

  #type(text: string): Promise<void> {
    const { prompts, model } = this.#run.terminal;
    const line = `${text.replaceAll("\t", "%DURE_TAB%")}\n`;
    return prompts.write(encodeText(line, model.screen.modes), { entersLine: true });
  }

  #realPrompt(): Promise<void> {
    const { terminal: { prompts }, scope } = this.#run;
    return new Promise((resolve) => {
      const check = () => {
        if (!prompts.isAtPrompt) return void prompts.confirm();
        listening[Symbol.dispose]();
        resolve();
      };
      const listening = scope.use(prompts.changes.add(check));
      check();
    });
  }
}
