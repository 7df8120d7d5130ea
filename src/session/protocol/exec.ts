// What running a command in a shell takes and gives. The library and the wire derive from this.

import * as z from "zod/mini";
import { lazily, rule } from "../../support/schema.ts";
import { textSchema } from "../../terminal/input.ts";

export const SHELL_KINDS = ["powershell", "cmd", "bash"] as const;
export type ShellKind = typeof SHELL_KINDS[number];

/** In UTF-16 code units. A line editor takes seconds over this much. */
export const MAX_COMMAND_LENGTH = 65_536;

export const shellCommandSchema = lazily(() =>
  textSchema().check(
    rule<string>("must not be blank", (text) => text.trim() !== ""),
    rule<string>(
      `is longer than the limit of ${MAX_COMMAND_LENGTH} characters\nRun it from a script file`,
      (text) => text.length <= MAX_COMMAND_LENGTH,
    ),
    rule<string>(
      "has a control character other than a tab or a line end\nWrite it as the shell's own escape",
      (text) => !/[^\P{Cc}\t\n]/u.test(text),
    ),
  )
);

export const execEndingSchema = lazily(() =>
  z.object({
    outcome: z.enum(["finished", "timeout", "exited"]),
    exitCode: z.optional(z.number()),
    cursor: z.number(),
    firstLine: z.optional(z.number()),
    directory: z.optional(z.string()),
    /** After a timeout. */
    screen: z.optional(z.string()),
  })
);
