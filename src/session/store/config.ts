import * as z from "zod/mini";
import { parseDetachSetting } from "../../keys/detach_key.ts";
import { parseJsonc, readBy } from "../../support/jsonc.ts";
import { DEFAULT_SETTINGS, MAX_LINGER_HOURS, MAX_SCROLLBACK, type Settings } from "./settings.ts";

/** What is left of a file whose every setting has been deleted or commented out. */
const NOTHING_BUT_COMMENTS = /\s+|\/\/.*|\/\*[^]*?\*\//gy;

/** @throws {UsageError} Naming the file, the line, the key and the fix. */
export function parseConfig(text: string, path: string): Settings {
  if (text.replace(NOTHING_BUT_COMMENTS, "") === "") return DEFAULT_SETTINGS;
  const schema = z.strictObject({
    detachKey: z.nullish(readBy(z.string(), parseDetachSetting)),
    scrollback: z.optional(z.int().check(z.gte(0), z.lte(MAX_SCROLLBACK))),
    lingerHours: z.optional(z.number().check(z.gte(0), z.lte(MAX_LINGER_HOURS))),
  });
  const { detachKey, ...numbers } = parseJsonc(text, schema, path);
  return { ...DEFAULT_SETTINGS, ...numbers, detachKey: detachKey ?? undefined };
}
