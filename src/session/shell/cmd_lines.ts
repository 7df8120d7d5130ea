// Cuts a text into the commands that cmd would read at one prompt each.

import { UsageError } from "../../support/errors.ts";
import { incompleteCommand } from "./refusals.ts";

/** cmd reads 8,191 characters of a line, and dure puts a few before the command. */
export const MAX_CMD_LINE = 8000;

/** Commands after which cmd shows no prompt, or a new one. */
const ECHO_OFF = /(^|[&(])\s*@?echo\s+off\s*($|[&)])/i;
const NEW_PROMPT = /(^|[&(])\s*@?(prompt(\s|$)|set\s+prompt=)/i;

/** A failed redirection or `rd` sets the errorlevel only if `||` follows. */
const FAILS_SILENTLY = /(?:^|[&|])(\s*@?(rd|rmdir)\b|[^&|]*[<>](?!\s*nul\b|&))[^&|]*$/i;

/**
 * Each command as its lines, of which cmd reads all but the first at its "More?" prompt.
 *
 * @throws {UsageError} If the last is incomplete, or cmd cannot be given one of them.
 */
export function cmdCommands(text: string): string[][] {
  const commands: string[][] = [];
  let lines: string[] = [];
  let depth = 0;
  for (const line of text.split("\n")) {
    if (line.length > MAX_CMD_LINE) {
      throw new UsageError(
        `cmd takes no line of over ${MAX_CMD_LINE} characters\nUse a batch file`,
      );
    }
    if (lines.length === 0 && line.trim() === "") continue;
    lines.push(line);
    const syntax = syntaxOf(line);
    if (hidesMarks(line)) {
      throw new UsageError(
        `After ${JSON.stringify(line.trim())}, dure could not tell when a command ends\n` +
          "Leave it out, or put it in a batch file. A new prompt has to include %PROMPT%",
      );
    }
    depth = depthAfter(syntax, depth);
    if (depth > 0 || syntax.endsWith("^")) continue;
    const endsInWord = /[^&|\s]\s*$/.test(syntax) && line.split('"').length % 2 === 1;
    if (endsInWord && FAILS_SILENTLY.test(syntax)) lines[lines.length - 1] += "||rem";
    commands.push(lines);
    lines = [];
  }
  if (lines.length > 0) throw incompleteCommand();
  return commands;
}

function hidesMarks(line: string): boolean {
  const syntax = syntaxOf(line.replace(/\b(set\s+)"(prompt=)/gi, '$1$2"'));
  return ECHO_OFF.test(syntax) || (NEW_PROMPT.test(syntax) && !/%prompt%/i.test(line));
}

/** The line with a filler for each quoted or escaped part, and without a comment. */
function syntaxOf(line: string): string {
  return line.replace(/\^.|"[^"]*"?/g, "_").replace(/(^|[&(])\s*@?(rem(\s|$)|::).*/i, "$1");
}

/** A parenthesis opens a block only where a command could start. Elsewhere it is text. */
function depthAfter(syntax: string, depth: number): number {
  let command = "";
  for (const character of syntax) {
    const opens = character === "(" && OPENS_BLOCK.test(command);
    const closes = character === ")" && depth > 0;
    depth += Number(opens) - Number(closes);
    command = opens || closes || "&|".includes(character) ? "" : command + character;
  }
  return depth;
}

const CONDITION = String
  .raw`if\s+(/i\s+)?(not\s+)?([^\s=]+\s*==\s*\S+|\S+\s+(equ|neq|lss|leq|gtr|geq)\s+\S+|(exist|defined|errorlevel|cmdextversion)\s+\S+)\s`;
/** What may come before a block: nothing, `else`, `do`, conditions, or the start of a loop. */
const OPENS_BLOCK = new RegExp(
  String.raw`^[\s@]*((else|do)\s[\s@]*)?(${CONDITION}[\s@]*)*(for\s.*\sin\s*)?$`,
  "i",
);
