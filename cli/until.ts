// The flags that send and wait share.

import type { SendOptions, WaitResult } from "../src/session/client/session.ts";
import type { Until } from "../src/terminal/wait/until.ts";
import type { Invocation } from "./invocation.ts";
import { stdout } from "./output.ts";

const YEAR_SECONDS = 365 * 86_400;

export function waitOptionsOf(invocation: Invocation): SendOptions {
  const milliseconds = (flag: string): number | undefined => {
    const seconds = invocation.number(flag, { min: 0, max: YEAR_SECONDS });
    return seconds === undefined ? undefined : seconds * 1000;
  };
  const conditions: Record<string, (value: string) => Until> = {
    "until": (text) => ({ text }),
    "until-regex": (regex) => ({ regex }),
    "until-gone": (gone) => ({ gone }),
    "until-idle": () => ({ idleMs: milliseconds("until-idle")! }),
    "until-exit": () => ({ exit: true }),
  };
  const [flag, another] = Object.keys(conditions).filter((flag) => invocation.has(flag));
  if (another) throw invocation.fault(`Give one of --${flag} and --${another}, not both`);
  if (!flag && invocation.has("print")) {
    throw invocation.fault(
      "--print needs something to wait for",
      'Add a condition such as --until-idle 0.5, or use "dure peek"',
    );
  }
  return {
    until: flag ? conditions[flag](invocation.text(flag)!) : undefined,
    timeoutMs: milliseconds("timeout"),
    screen: invocation.has("print"),
  };
}

/** Prints the screen, if it was asked for, and gives the exit status. */
export function reportWait({ screen, exitCode = 0 }: WaitResult): number {
  if (screen !== "") stdout.line(screen);
  return exitCode;
}
