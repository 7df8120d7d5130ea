// How a session is started. The library, the wire, `dure run` and the config derive from this.

import * as z from "zod/mini";
import { parseDetachSetting } from "../../keys/detach_key.ts";
import { CONSOLE_HOSTS, type ConsoleHostKind } from "../../ports/pseudoconsole.ts";
import { lazily, readBy, rule, type ShapeOf } from "../../support/schema.ts";
import { type Size, sizeSchema } from "../../support/size.ts";
import { textSchema } from "../../terminal/input.ts";
import { checkName } from "./name.ts";

export const MAX_SCROLLBACK = 1_000_000;
/** Ten years. */
export const MAX_LINGER_HOURS = 87_600;

/** How to start a session. What is left out comes from `config.jsonc`, or is dure's default. */
export interface SessionOptions {
  /** Unique among the user's sessions, ignoring case. Never all digits. */
  readonly name?: string;
  /** The default is 120 columns by 30 rows. */
  readonly size?: Size;
  /** The app's working directory. The default is this process's. */
  readonly directory?: string;
  /** Variables to set on top of this process's environment. `undefined` unsets one. No value is stored. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** A file to append all of the app's output to. */
  readonly log?: string;
  /** Lines of history to keep. */
  readonly scrollback?: number;
  /** How long to keep the session once its app has ended, if nobody collects it. */
  readonly lingerHours?: number;
  /** "system" runs the app on Windows' own console host, and not on the one that dure carries. */
  readonly consoleHost?: ConsoleHostKind;
  /** Start it, with a warning, even in a job that will end it along with this program's launcher. */
  readonly tied?: boolean;
  /** The key that detaches a terminal from this session, such as "ctrl+]", or "none". */
  readonly detachKey?: string;
  /** The command that restarts it after an interruption. The default is the one that started it. */
  readonly restartWith?: readonly string[];
}

export const startShape = lazily((): ShapeOf<SessionOptions> => ({
  name: readBy(z.string(), checkName),
  size: sizeSchema(),
  directory: z.string(),
  env: z.record(z.string(), z.optional(z.string())),
  log: z.string(),
  scrollback: z.int().check(z.gte(0), z.lte(MAX_SCROLLBACK)),
  lingerHours: z.number().check(z.gte(0), z.lte(MAX_LINGER_HOURS)),
  consoleHost: z.enum(CONSOLE_HOSTS),
  tied: z.boolean(),
  detachKey: readBy(z.string(), (key) => (parseDetachSetting(key), key)),
  restartWith: commandSchema(),
}));

export const sessionOptionsSchema = lazily(() => z.partial(z.strictObject(startShape())));

/** The program and its arguments. */
export const commandSchema = lazily(() =>
  z.array(textSchema(), { error: 'is not an array of strings\nWrite it as ["npm", "test"]' })
    .check(rule<string[]>("names no program", (command) => Boolean(command[0])))
);
