// The arguments of `send` and `wait`, and the request that they come to.

import * as z from "zod/mini";
import { parseKey } from "../../keys/chord.ts";
import { UsageError } from "../../support/errors.ts";
import { lazily, parseArgument, signalSchema, timeoutSchema } from "../../support/schema.ts";
import { parseUntil, type Until, untilListSchema } from "../../terminal/condition.ts";
import {
  inputTooLong,
  lengthOfInputs,
  MAX_INPUT_LENGTH,
  type SessionInput,
  sessionInputSchema,
  textOfInput,
} from "../../terminal/input.ts";
import { regexOf } from "../../terminal/wait/pattern.ts";
import type { ScriptRequest } from "./perform.ts";

export const DEFAULT_TIMEOUT_MS = 30_000;

/** A `RegExp` is run as RE2, with its `i` and `s` flags. */
type UntilOrRegExp = Until | RegExp | { readonly regex: RegExp };

/** One condition, or several of which the first to hold ends the wait. */
export type Conditions = UntilOrRegExp | readonly UntilOrRegExp[];

export interface WaitOptions {
  /** The default is 30 s, and no limit when the exit is waited for. `Infinity` lifts it. */
  readonly timeoutMs?: number;
  /** The condition must still hold once the screen has been still for this long. */
  readonly settleMs?: number;
  /** Whether text that is on the screen already is ignored, as it always is by `send`. */
  readonly new?: boolean;
  /** Whether the result holds the screen. The default is yes. */
  readonly screen?: boolean;
  /** Withdraws the request. The session is unharmed, and input not yet typed is not typed. */
  readonly signal?: AbortSignal;
}

export interface SendOptions extends WaitOptions {
  /** Pressed in order after the text, such as `Enter`, `Control+c` or `up`. */
  readonly keys?: readonly string[];
  /** Sends the text as a paste, between markers if the app has asked for them. */
  readonly paste?: boolean;
  /** What to wait for afterwards. Neither the earlier screen nor the echo of the text counts. */
  readonly until?: Conditions;
}

const waitSchema = lazily(() =>
  z.partial(z.strictObject({
    timeoutMs: timeoutSchema(),
    settleMs: z.number().check(z.gte(0)),
    new: z.boolean(),
    screen: z.boolean(),
    signal: signalSchema(),
  }))
);

const sendSchema = lazily(() =>
  z.extend(waitSchema(), {
    keys: z.optional(z.array(z.string())),
    paste: z.optional(z.boolean()),
    until: z.optional(z.unknown()),
  })
);

const inputsSchema = lazily(() => z.array(sessionInputSchema()));

/** @throws {UsageError} */
export function sendRequest(
  input: string | readonly SessionInput[],
  options: SendOptions,
): ScriptRequest {
  const { keys = [], paste } = parseArgument(sendSchema(), options, "The options");
  const given = typeof input === "string" ? [{ text: input }] : input;
  const inputs = parseArgument(inputsSchema(), given, "The input")
    .filter((each) => !("text" in each || "paste" in each) || textOfInput(each) !== "")
    .map((each) => paste && "text" in each ? { paste: each.text } : each)
    .concat(keys.map((key) => ({ key: parseKey(key) })));
  if (lengthOfInputs(inputs) > MAX_INPUT_LENGTH) throw inputTooLong();
  const until = options.until === undefined ? [] : parseConditions(options.until);
  if (options.settleMs && until.length === 0) {
    throw new UsageError('"settleMs" needs something to wait for\nAdd a condition as "until"');
  }
  return requestOf(inputs, until, { ...options, new: true });
}

/** @throws {UsageError} */
export function waitRequest(until: Conditions, options: WaitOptions): ScriptRequest {
  parseArgument(waitSchema(), options, "The options");
  return requestOf([], parseConditions(until), options);
}

function parseConditions(until: Conditions): Until[] {
  if (!Array.isArray(until)) return [parseUntil(withoutRegExp(until))];
  return parseArgument(
    untilListSchema().check(z.minLength(1)),
    until.map(withoutRegExp),
    "The conditions",
  );
}

function withoutRegExp(until: unknown): unknown {
  if (until instanceof RegExp) return { regex: regexOf(until) };
  const { regex } = Object(until);
  return regex instanceof RegExp ? { ...Object(until), regex: regexOf(regex) } : until;
}

function requestOf(
  inputs: ScriptRequest["inputs"],
  until: Until[],
  options: WaitOptions,
): ScriptRequest {
  const awaitsExit = until.some((each) => "exit" in each);
  const limit = options.timeoutMs ?? (awaitsExit ? Infinity : DEFAULT_TIMEOUT_MS);
  return {
    inputs,
    until,
    onlyNew: options.new ?? false,
    settleMs: options.settleMs,
    timeoutMs: limit === Infinity ? undefined : limit,
    print: options.screen ?? true,
  };
}
