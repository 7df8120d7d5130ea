// The hidden command behind the completion scripts. They hold no table of their own, so they need
// no update when dure changes.

import { windowsContext } from "./api/sessions.ts";
import { flagsOf, takesSeveralSessions } from "./command.ts";
import { commandNamed, firstWords } from "./commands.ts";
import { stdout } from "./output.ts";

/** The words that may follow `before`. None leaves it to the shell, which offers file names. */
export async function completionsAfter(
  before: readonly string[],
  wantsFlag: boolean,
  sessions: () => Promise<string[]>,
): Promise<readonly string[]> {
  const [name, ...words] = before.filter((word) => word !== "--verbose");
  if (name === undefined || name === "help") return firstWords(wantsFlag);
  const command = commandNamed(name);
  if (!command || words.includes("--")) return [];

  const flags = flagsOf(command);
  const takesValue = (word = "") => word.startsWith("--") && flags[word.slice(2)]?.value;
  const last = words.at(-1)!;
  if (last === "--id") return await sessions();
  if (takesValue(last)) return flags[last.slice(2)].choices ?? [];

  const operands = words.filter((word, i) => !word.startsWith("--") && !takesValue(words[i - 1]));
  if (command.takesProgram && operands.length > (command.operands?.length ?? 0)) return [];
  if (wantsFlag) return Object.keys(flags).map((flag) => `--${flag}`);
  if (takesSeveralSessions(command)) return await sessions();
  if (operands.length > 0 || words.includes("--id")) return [];
  return command.session ? await sessions() : command.choices ?? [];
}

/** `args` are "flag" or "word", for what is being typed, and then the words before it. */
export async function printCompletions([kind, ...before]: readonly string[]): Promise<number> {
  const sessions = async () => {
    const { entries } = await windowsContext({}).store.list();
    return entries.map(({ record }) => record.name ?? String(record.id));
  };
  // Completion runs on a key press, where an error message would garble the line.
  const words = await completionsAfter(before, kind === "flag", sessions).catch(() => []);
  for (const word of words) stdout.line(word);
  return 0;
}
