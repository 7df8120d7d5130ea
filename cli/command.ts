// The shape of the command table. Parsing, help and completions all derive from it.

import type { Invocation } from "./invocation.ts";

export interface Flag {
  /** What stands for its value in help, such as `FILE`. A flag without one is a switch. */
  readonly value?: string;
  /** The only values that it takes. */
  readonly choices?: readonly string[];
  /** A single letter that stands for it. */
  readonly short?: string;
  readonly repeats?: boolean;
  /** Whether it chooses the sessions, in place of SESSION and of any other such flag. */
  readonly choosesSessions?: boolean;
  readonly help: string;
}

export type Flags = Readonly<Record<string, Flag>>;

/** Carries a command out, and gives its exit status. */
export type Action = (invocation: Invocation) => number | Promise<number>;

const SESSION_OPERANDS = {
  required: "SESSION",
  optional: "[SESSION]",
  several: "SESSION…",
  any: "[SESSION]…",
};

export interface Command {
  readonly name: string;
  readonly group: "Keep" | "Script" | "Verify" | "Set up";
  readonly summary: string;
  /** More for the command's own help page, already wrapped. */
  readonly details?: string;
  /** Other names for it, as users of tmux type them. */
  readonly aliases?: readonly string[];
  /** Whether its first operand, or every one, is a session's id or name, which `--id` can also give. */
  readonly session?: keyof typeof SESSION_OPERANDS;
  /** Which sessions completion offers for it. The default is the live ones. */
  readonly reaches?: "live" | "interrupted" | "both";
  /** The other operands: `NAME`, `[NAME]` if optional, `NAME…` for one or more, `[NAME]…` for any. */
  readonly operands?: readonly string[];
  /** The words that the shell offers for its operand. */
  readonly choices?: readonly string[];
  /** Whether it ends in another program's command line. Flags after the program's name are its own. */
  readonly takesProgram?: boolean;
  /** Whether that program is a shell, which may be left out. */
  readonly takesShell?: boolean;
  /** Whether it starts the session if there is none: the program, or else a shell. */
  readonly mayStart?: boolean;
  /** Whether it reads and writes the user's files through Deno. Others give that permission up. */
  readonly usesFiles?: boolean;
  readonly flags?: Flags;
  /** What to say next when an operand of that name is missing, or a flag of tmux's is given. */
  readonly advice?: Readonly<Record<string, string>>;
  readonly examples: readonly (readonly [what: string, line: string])[];
  /** A dynamic import, so that no command pays for loading another. */
  load(): Promise<{ default: Action }>;
}

export const GLOBAL_FLAGS: Flags = {
  verbose: { help: "Explain each decision on stderr" },
  help: { short: "h", help: "Show this help" },
};

const ID_FLAG: Flag = { value: "SESSION", short: "t", help: "Another way to give SESSION" };

export function takesSeveralSessions({ session }: Command): boolean {
  return session === "several" || session === "any";
}

/** Every flag that `command` takes. */
export function flagsOf(command: Command): Flags {
  const id = { ...ID_FLAG, repeats: takesSeveralSessions(command) };
  return { ...command.flags, ...(command.session && { id }), ...GLOBAL_FLAGS };
}

/** The flags that can stand in place of SESSION. */
export function sessionChoosersOf({ flags = {} }: Command): string[] {
  return Object.keys(flags).filter((name) => flags[name].choosesSessions);
}

/** The flag that a letter stands for. */
export function flagOfLetter(flags: Flags, letter: string): string | undefined {
  return Object.keys(flags).find((name) => flags[name].short === letter);
}

/** Such as `dure peek SESSION [OPTION…]`. */
export function usageOf(command: Command): string {
  const { session, takesShell, mayStart } = command;
  const sessions = session && [
    mayStart ? "NAME" : SESSION_OPERANDS[session],
    ...sessionChoosersOf(command).map((name) => `--${name}`),
  ];
  const program = "[--] COMMAND [ARG…]";
  return [
    `dure ${command.name}`,
    ...sessions ? [sessions.join(" | ")] : [],
    ...command.operands ?? [],
    ...command.flags ? ["[OPTION…]"] : [],
    ...command.takesProgram
      ? [takesShell ? "[SHELL [ARG…]]" : mayStart ? `[${program}]` : program]
      : [],
  ].join(" ");
}
