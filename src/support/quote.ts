/** Joins arguments so that the C runtime's rules split them again. It is also how `list` shows them. */
export function quoteCommand(command: readonly string[]): string {
  return command.map(quoteArgument).join(" ");
}

function quoteArgument(argument: string): string {
  if (argument !== "" && !/[ \t\r\n"]/.test(argument)) return argument;
  // Backslashes are special only before a quote, the closing one included.
  const escape = (run: string, at: number): string =>
    at + run.length === argument.length || argument[at + run.length] === '"' ? run + run : run;
  return `"${argument.replace(/\\+/g, escape).replaceAll('"', '\\"')}"`;
}
