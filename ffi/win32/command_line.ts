// Turns arguments into the one string that Windows hands a program, such that they come out again
// unchanged, or refuses.

import { DureError } from "../../src/support/errors.ts";
import { quoteCommand } from "../../src/support/quote.ts";

const LONGEST_COMMAND_LINE = 32_766;
const LONGEST_CMD_LINE = 8191;

export function isBatchFile(image: string): boolean {
  return /\.(bat|cmd)$/i.test(image);
}

/** For a program that splits its command line as the C runtime does. */
export function programCommandLine(image: string, args: readonly string[]): string {
  refuse(image, args, /\0/, "a NUL character, which ends a command line");
  return limited(image, quoteCommand([image, ...args]), LONGEST_COMMAND_LINE, "Windows");
}

/**
 * For a batch file, whose arguments cmd.exe reads as commands unless each is quoted its way. The
 * switches pin the syntax that this relies on: extensions on, `!` plain, no AutoRun.
 */
export function batchCommandLine(cmd: string, script: string, args: readonly string[]): string {
  refuse(
    script,
    args,
    /[\0\r\n]/,
    "a line break or NUL, which cmd.exe cannot pass to a batch file\n" +
      "Run the program behind the batch file directly, or put the text in a file",
  );
  const command = [quoteForCmd(script), ...args.map(batchArgument)].join(" ");
  const line = `${quoteCommand([cmd])} /e:ON /v:OFF /d /c "${command}"`;
  return limited(script, line, LONGEST_CMD_LINE, "cmd.exe");
}

/** cmd.exe cannot start on a network path, and would run the script in the Windows folder. */
export function checkBatchDirectory(script: string, directory: string): void {
  if (!directory.startsWith("\\\\")) return;
  throw new DureError(
    `Cannot run ${script} in ${directory}: cmd.exe would leave that for the Windows folder\n` +
      'Give the share a drive letter with "net use", and start from there',
  );
}

/** Plain words stay bare, since scripts compare `%1` with them. */
function batchArgument(argument: string): string {
  const isPlain = /^[\p{L}\p{N}#$*+\-./:?@\\_]+$/u.test(argument) && !argument.endsWith("\\");
  return isPlain ? argument : quoteForCmd(argument);
}

function quoteForCmd(argument: string): string {
  const inner = argument
    // A doubled quote keeps cmd.exe inside the quotes; a backslash before one needs doubling too.
    .replace(/(?<!\\)(\\*)("|$)/g, "$1$1$2$2")
    // Nothing escapes a percent sign, but an empty piece of %cd% after it spoils the variable name.
    .replaceAll("%", "%%cd:~,%");
  return `"${inner}"`;
}

function refuse(image: string, args: readonly string[], forbidden: RegExp, what: string): void {
  const index = args.findIndex((argument) => forbidden.test(argument));
  if (index >= 0) throw new DureError(`Cannot run ${image}: argument ${index + 1} holds ${what}`);
}

function limited(image: string, line: string, limit: number, whose: string): string {
  if (line.length <= limit) return line;
  throw new DureError(
    `Cannot run ${image}: its command line has ${line.length} characters, ` +
      `and ${whose} takes ${limit}\nPass the long text in a file`,
  );
}
