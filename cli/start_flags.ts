// Reads the flags that say how to start a session.

import { parseDetachSetting } from "../src/keys/detach_key.ts";
import type { ConsoleHostKind } from "../src/ports/pseudoconsole.ts";
import {
  MAX_LINGER_HOURS,
  MAX_SCROLLBACK,
  type SessionOptions,
} from "../src/session/protocol/start_options.ts";
import { parseSize } from "../src/support/size.ts";
import type { Invocation } from "./invocation.ts";

export function startOptionsOf(invocation: Invocation): SessionOptions {
  const [size, detachKey] = [invocation.text("size"), invocation.text("detach-key")];
  if (detachKey !== undefined) parseDetachSetting(detachKey);
  return {
    name: invocation.text("name"),
    size: size === undefined ? undefined : parseSize(size),
    directory: invocation.text("cwd"),
    env: variablesOf(invocation),
    log: invocation.text("log"),
    scrollback: invocation.number("scrollback", { min: 0, max: MAX_SCROLLBACK, whole: true }),
    lingerHours: invocation.number("linger-hours", { min: 0, max: MAX_LINGER_HOURS }),
    consoleHost: invocation.text("console-host") as ConsoleHostKind | undefined,
    tied: invocation.has("tied"),
    detachKey,
    restartWith: restartCommandOf(invocation),
  };
}

function variablesOf(invocation: Invocation): Record<string, string> {
  return Object.fromEntries(
    invocation.all("env").map((text) => {
      const equals = text.indexOf("=");
      if (equals > 0) return [text.slice(0, equals), text.slice(equals + 1)];
      // The text is not quoted, since it may be a secret that has lost its name.
      throw invocation.fault("--env takes NAME=VALUE", "Write it as in: --env NODE_ENV=test");
    }),
  );
}

function restartCommandOf(invocation: Invocation): string[] | undefined {
  const line = invocation.text("restart-with");
  if (line === undefined) return undefined;
  const command = splitCommand(line);
  if (command?.[0]) return command;
  throw invocation.fault(
    `--restart-with ${command ? "names no program" : "has a quote that is not closed"}`,
    'Write it as in: --restart-with "claude --continue"',
  );
}

/**
 * Splits a command line as the C runtime does: at spaces outside double quotes, with backslashes
 * special only before a quote. Undefined if a quote is left open.
 */
export function splitCommand(line: string): string[] | undefined {
  const words: string[] = [];
  let word: string | undefined;
  let [isQuoted, closedAt] = [false, -1];
  for (const { 0: token, 1: slashes, index } of line.matchAll(/(\\*)"|\\+|[^]/g)) {
    if (!isQuoted && /^[ \t\r\n]$/.test(token)) {
      if (word !== undefined) words.push(word);
      word = undefined;
      continue;
    }
    word = (word ?? "") + (slashes?.slice(Math.ceil(slashes.length / 2)) ?? token);
    if (slashes === undefined) continue;
    // Within quotes, a doubled quote stands for one too.
    if (slashes.length % 2 === 1 || closedAt === index && slashes === "") word += '"';
    if (slashes.length % 2 === 1) continue;
    isQuoted = !isQuoted;
    if (!isQuoted) closedAt = index + token.length;
  }
  if (word !== undefined) words.push(word);
  return isQuoted ? undefined : words;
}
