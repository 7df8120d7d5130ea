import * as z from "zod/mini";
import { parseDetachSetting } from "../../keys/detach_key.ts";
import { CONSOLE_HOSTS } from "../../ports/pseudoconsole.ts";
import { parseJsonc } from "../../support/jsonc.ts";
import { readBy } from "../../support/schema.ts";
import { startShape } from "../protocol/start_options.ts";
import type { Settings } from "./settings.ts";

/** What is left of a file whose every setting has been deleted or commented out. */
const NOTHING_BUT_COMMENTS = /\s+|\/\/.*|\/\*[^]*?\*\//gy;

/**
 * The settings that a config file gives, if it gives any.
 *
 * @throws {UsageError} Naming the file, the line, the key and the fix.
 */
export function parseConfig(text: string, path: string): Partial<Settings> | undefined {
  if (text.replace(NOTHING_BUT_COMMENTS, "") === "") return undefined;
  const schema = z.strictObject({
    detachKey: z.nullish(readBy(z.string(), parseDetachSetting)),
    switchKey: z.nullish(readBy(z.string(), parseDetachSetting)),
    scrollback: z.optional(startShape().scrollback),
    lingerHours: z.optional(startShape().lingerHours),
    consoleHost: z.optional(z.pipe(z.string().check(z.toLowerCase()), z.enum(CONSOLE_HOSTS))),
  }).check(z.refine(
    ({ detachKey, switchKey }) => !detachKey || String(detachKey) !== String(switchKey),
    { path: ["switchKey"], error: 'is the same key as "detachKey"\nGive each a key of its own' },
  ));
  const { detachKey, switchKey, ...rest } = parseJsonc(text, schema, path);
  return { ...rest, detachKey: detachKey ?? undefined, ...switchKey && { switchKey } };
}
