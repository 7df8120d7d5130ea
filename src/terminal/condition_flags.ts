// How each condition is spelled and explained. It is apart from their schemas, so that the command
// table loads no zod.

import type { ConditionKind } from "./condition.ts";

export interface ConditionFlag {
  /** Its name on the command line and, in camel case, in a scenario. */
  readonly flag: string;
  /** What stands for the flag's value in help. */
  readonly value?: string;
  /** Words that follow "Wait until". */
  readonly help: string;
}

export const CONDITION_FLAGS: Readonly<Record<ConditionKind, ConditionFlag>> = {
  text: { flag: "until", value: "TEXT", help: "this text shows" },
  regex: { flag: "until-regex", value: "RE", help: "a match of this RE2 pattern shows" },
  gone: { flag: "until-gone", value: "TEXT", help: "this text is not on the screen" },
  idleMs: {
    flag: "until-idle",
    value: "SECONDS",
    help: "the screen has been still for this many seconds",
  },
  prompt: { flag: "until-prompt", help: "the shell is at its prompt" },
  activity: {
    flag: "until-activity",
    value: "NAME",
    help: "it is blocked, working, done, error or idle",
  },
  exit: { flag: "until-exit", help: "the app ends" },
};
