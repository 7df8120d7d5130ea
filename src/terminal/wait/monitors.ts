// From a condition to the monitor that follows it.

import type { Clock } from "../../ports/clock.ts";
import type { InputState } from "../../ports/pseudoconsole.ts";
import type { Screen } from "../../screen/screen.ts";
import type { ActivityTracker, SessionActivity } from "../activity.ts";
import type { Until } from "../condition.ts";
import type { PromptTracker } from "../prompt_tracker.ts";
import { monitorAnswer } from "./answer_monitor.ts";
import { AnyText } from "./any_text.ts";
import { Monitor, type MonitorContext } from "./monitor.ts";
import type { SentText } from "./new_text.ts";
import { literalPattern, type Pattern, regexPattern } from "./pattern.ts";
import { monitorStillness } from "./stillness.ts";
import { monitorGone, monitorText } from "./text_monitor.ts";
import type { TypedLine } from "./typed_line.ts";

/**
 * What a step waits for: a wait condition, or a test that is tried on each whole frame. A test that
 * depends on time can call `recheck` later, to be tried again while its step lasts.
 */
export type Condition = Until | ((screen: Screen, recheck: () => void) => boolean);

/** What a monitor needs to know of the input. */
export interface InputHistory {
  /** Given if only what comes from now on counts. */
  readonly sent?: SentText;
  /** The last line that any request entered. */
  readonly lastLine?: TypedLine;
  readonly prompts: PromptTracker;
  readonly activity: ActivityTracker;
  inputState(): Promise<InputState | undefined>;
}

/** A condition that is ready to be followed. */
export interface CompiledCondition {
  /** When its monitor starts: ahead of the input that is answered, of the last input, or after all. */
  readonly starts: "answer" | "last input" | "typed";
  monitor(context: MonitorContext, history: InputHistory): Monitor;
}

/**
 * Undefined for the exit, which does not show on the screen. A promise only for a regex.
 *
 * @throws {UsageError} For a regex that cannot be run.
 */
export function compileCondition(
  condition: Condition,
  clock: Clock,
): CompiledCondition | Promise<CompiledCondition> | undefined {
  if (typeof condition === "function") {
    return { starts: "typed", monitor: (context) => monitorTest(context, condition) };
  }
  if ("text" in condition) return textCondition(literalPattern(condition.text), condition.text);
  if ("regex" in condition) return regexPattern(condition.regex, clock).then(textCondition);
  if ("gone" in condition) {
    const pattern = literalPattern(condition.gone);
    return {
      starts: "last input",
      monitor: (context, { sent }) => monitorGone(context, pattern, sent !== undefined),
    };
  }
  if ("prompt" in condition) {
    return {
      starts: "last input",
      monitor: (context, { prompts, sent }) => monitorPrompt(context, prompts, sent !== undefined),
    };
  }
  if ("activity" in condition) {
    return {
      starts: "answer",
      monitor: (context, history) => monitorActivity(context, condition.activity, history),
    };
  }
  if ("idleMs" in condition) {
    return { starts: "typed", monitor: (context) => monitorStillness(context, condition.idleMs) };
  }
}

function textCondition(pattern: Pattern, literal?: string): CompiledCondition {
  return {
    starts: "answer",
    monitor(context, { sent, lastLine, inputState }) {
      if (sent) return monitorAnswer(context, pattern, sent, inputState);
      // Whoever waits for the very text that they sent means its echo.
      const line = lastLine?.sent.trim() === literal?.trim() ? undefined : lastLine;
      return monitorText(context, pattern, new AnyText(context.screen, pattern, line));
    },
  };
}

function monitorPrompt(context: MonitorContext, prompts: PromptTracker, onlyNew: boolean): Monitor {
  const monitor = new Monitor(context);
  const oldCount = onlyNew ? prompts.count : 0;
  monitor.check = () => {
    const isCandidate = prompts.count > oldCount && prompts.claim === undefined;
    if (isCandidate) prompts.confirm();
    monitor.hasHeld = false;
    monitor.decide(isCandidate && prompts.isAtPrompt ? "yes" : "no");
  };
  context.scope.use(prompts.changes.add(() => context.attempt(monitor.check)));
  return monitor;
}

function monitorActivity(
  context: MonitorContext,
  wanted: SessionActivity,
  { activity: tracker, prompts, sent }: InputHistory,
): Monitor {
  const monitor = new Monitor(context);
  const oldCount = sent ? tracker.count : -1;
  const isAtWork = () => ["working", "blocked"].includes(tracker.state.activity);
  let hasWorked = isAtWork();
  monitor.check = () => {
    const { activity, isPrompt } = tracker.state;
    hasWorked ||= isAtWork();
    // An app also turns idle when it has started, or when a key dismisses its last result.
    const isAnswer = !sent || activity !== "idle" || isPrompt === true || hasWorked;
    const isCandidate = activity === wanted && tracker.count > oldCount && isAnswer;
    // A prompt may be used up by type-ahead at once, or may only be a command's output.
    if (isCandidate && isPrompt) prompts.confirm();
    const holds = isCandidate && (!isPrompt || prompts.isAtPrompt && prompts.claim === undefined);
    monitor.decide(holds ? "yes" : "no");
  };
  context.scope.use(tracker.changes.add(() => context.attempt(monitor.check)));
  context.scope.use(prompts.changes.add(() => context.attempt(monitor.check)));
  return monitor;
}

function monitorTest(context: MonitorContext, test: Exclude<Condition, Until>): Monitor {
  const { screen, frames, attempt } = context;
  const monitor = new Monitor(context);
  // Not at once: the test itself may be the caller.
  const recheck = () => queueMicrotask(() => frames.whenWhole(() => attempt(monitor.check)));
  monitor.check = () => {
    monitor.hasHeld = false;
    monitor.decide(test(screen, recheck) ? "yes" : "no");
  };
  return monitor;
}
