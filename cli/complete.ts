// The hidden command behind the completion scripts. They hold no table of their own, so they need
// no update when dure changes.

import { windowsContext } from "./api/windows_context.ts";
import { flagOfLetter, flagsOf, sessionChoosersOf, takesSeveralSessions } from "./command.ts";
import { commandNamed, firstWords } from "./commands.ts";
import { stdout } from "./output.ts";

/** The words that may follow `before`. None leaves it to the shell, which offers file names. */
export async function completionsAfter(
  before: readonly string[],
  wantsFlag: boolean,
  sessionsOf: () => Promise<{ live: string[]; interrupted: string[] }>,
): Promise<readonly string[]> {
  const [name, ...typed] = before.filter((word) => word !== "--verbose");
  if (name === undefined || name === "help") return firstWords(wantsFlag);
  const command = commandNamed(name);
  if (!command || typed.includes("--")) return [];

  const flags = flagsOf(command);
  const words = typed.map((word) => {
    const flag = /^-\w$/.test(word) && flagOfLetter(flags, word[1]);
    return flag ? `--${flag}` : word;
  });
  const sessions = async () => {
    const { live, interrupted } = await sessionsOf();
    const { reaches = "live" } = command;
    const all = { live, interrupted, both: [...live, ...interrupted] }[reaches];
    return all.filter((session) => !words.includes(session));
  };
  const takesValue = (word = "") => word.startsWith("--") && flags[word.slice(2)]?.value;
  const last = words.at(-1)!;
  if (last === "--id") return await sessions();
  if (takesValue(last)) return flags[last.slice(2)].choices ?? [];

  const operands = words.filter((word, i) => !word.startsWith("--") && !takesValue(words[i - 1]));
  const ownOperands = (command.operands?.length ?? 0) +
    Number(command.session !== undefined && !words.includes("--id"));
  if (command.takesProgram && operands.length > ownOperands) return [];
  if (wantsFlag) return Object.keys(flags).map((flag) => `--${flag}`);
  if (sessionChoosersOf(command).some((flag) => words.includes(`--${flag}`))) return [];
  if (takesSeveralSessions(command)) return await sessions();
  if (operands.length > 0 || words.includes("--id")) return [];
  return command.session ? await sessions() : command.choices ?? [];
}

/** `args` are "flag" or "word", for what is being typed, and then the words before it. */
export async function printCompletions([kind, ...before]: readonly string[]): Promise<number> {
  const sessions = async () => {
    const { entries, interrupted } = await windowsContext({}).store.list();
    const wordOf = ({ id, name }: { id: number; name?: string }) => name ?? String(id);
    return {
      live: entries.map(({ record }) => wordOf(record)),
      interrupted: interrupted.map(wordOf),
    };
  };
  // Completion runs on a key press, where an error message would garble the line.
  const words = await completionsAfter(before, kind === "flag", sessions).catch(() => []);
  for (const word of words) stdout.line(word);
  return 0;
}
