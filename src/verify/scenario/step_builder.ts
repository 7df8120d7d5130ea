// From a step as it is written to one that is ready to run.

import { type Chord, formatKey, isChord } from "../../keys/chord.ts";
import { encodeFixed } from "../../keys/fixed_encoding.ts";
import type { CellPosition, Gesture } from "../../keys/mouse.ts";
import { abridge } from "../../support/abridge.ts";
import { UsageError } from "../../support/errors.ts";
import type { JsonPath } from "../../support/schema.ts";
import { formatSize } from "../../support/size.ts";
import { describeUntil, type Until } from "../../terminal/condition.ts";
import type { Rectangle } from "../../terminal/locate/screen_copy.ts";
import { type Sought, TextSearch } from "../../terminal/locate/search.ts";
import { cellTarget, type Target, textTarget } from "../../terminal/locate/target.ts";
import {
  type Check,
  cursorCheck,
  describeCursor,
  describePlace,
  fileCheck,
  styleCheck,
  textCheck,
} from "../check/checks.ts";
import type { Mask } from "../check/mask.ts";
import { describeStyle } from "../check/style.ts";
import type { AppPlan, InputStep, KeysStep, MouseStep, Step } from "./scenario.ts";
import type { StepFile } from "./step_schema.ts";
import { keysIn, WAIT_KINDS, WAIT_SHAPE } from "./value_schemas.ts";

const LABEL_LENGTH = 60;

type WrittenTarget = string | CellPosition | Sought & { nth?: number; in?: Rectangle };
type Unfinished<T> = T extends Step ? Omit<T, "deadlineMs"> : never;

/** Makes the error for a fault, from its place and the words after its name. */
export type Fault = (at: JsonPath, message: string) => UsageError;

export interface StepContext extends Pick<AppPlan, "mode" | "deadlineMs"> {
  readonly fault: Fault;
  /** Those of every snapshot. */
  readonly masks: readonly Mask[];
  snapshotPath(name: string): string;
}

/** @throws {UsageError} From `context.fault`, with a place inside the step. */
export async function buildStep(step: StepFile, context: StepContext): Promise<Step> {
  const { deadlineMs = context.deadlineMs } = step;
  const check = await buildCheck(step, context);
  if (check) return { ...check, deadlineMs };
  const input = buildTyping(step, context) ?? await buildMouse(step, context);
  const until = await buildUntil(step, { ...context, deadlineMs });
  const label = until ? `${input.label}, wait for ${describeUntil(until)}` : input.label;
  return { ...input, label, until, deadlineMs };
}

/** The wait among the keys of `written`, if it has one. */
export async function buildUntil(
  written: object,
  { fault, deadlineMs }: Pick<StepContext, "fault" | "deadlineMs">,
): Promise<Until | undefined> {
  const [key] = keysIn(written, WAIT_SHAPE);
  if (key === undefined) return undefined;
  const [kind, value] = [WAIT_KINDS.get(key)!, Reflect.get(written, key)];
  if (kind === "regex") await buildSearch({ regex: value }, fault, [key]);
  if (kind !== "idleMs") return { [kind]: value } as Until;
  if (value * 1000 < deadlineMs) return { idleMs: value * 1000 };
  throw fault(
    [key],
    `is ${value} seconds, which cannot pass within the deadline of ${deadlineMs} ms\n` +
      'Give it in seconds, as in 0.2, or raise "deadlineMs"',
  );
}

export async function buildMasks(masks: StepFile["mask"] = [], fault: Fault): Promise<Mask[]> {
  return await Array.fromAsync(
    masks,
    (mask, index) =>
      typeof mask === "string" || "regex" in mask
        ? buildSearch(mask, fault, ["mask", index])
        : mask,
  );
}

export async function buildSearch(
  sought: string | Sought,
  fault: Fault,
  at: JsonPath,
): Promise<TextSearch> {
  try {
    return await TextSearch.for(typeof sought === "string" ? { text: sought } : sought);
  } catch (error) {
    throw error instanceof UsageError ? fault(at, `is wrong: ${error.message}`) : error;
  }
}

async function buildCheck(
  step: StepFile,
  { fault, masks, snapshotPath }: StepContext,
): Promise<Unfinished<Step> | undefined> {
  const { in: place, style, expectStyle, cursor, snapshot, exit } = step;
  const where = place ? ` in ${describePlace(place)}` : "";
  const expecting = (label: string, check: Check) =>
    ({ kind: "expect", label: label + where, check }) as const;

  for (const key of ["expect", "expectRegex", "expectNot", "expectNotRegex"] as const) {
    const value = step[key];
    if (value === undefined) continue;
    const search = await buildSearch(key.endsWith("Regex") ? { regex: value } : value, fault, [
      key,
    ]);
    const count = key.startsWith("expectNot") ? 0 : step.count;
    return expecting(`${key} ${quoted(value)}`, textCheck(search, { in: place, count, style }));
  }
  for (const key of ["expectFile", "expectNoFile"] as const) {
    const path = step[key];
    if (path) return expecting(`${key} ${quoted(path)}`, fileCheck(path, key === "expectFile"));
  }
  const rectangle = place as Rectangle | undefined;
  if (expectStyle) {
    return expecting(
      `expectStyle ${describeStyle(expectStyle)}`,
      styleCheck(expectStyle, rectangle),
    );
  }
  if (cursor) return expecting(`cursor ${describeCursor(cursor)}`, cursorCheck(cursor));
  if (snapshot !== undefined) {
    return {
      kind: "snapshot",
      label: `snapshot ${quoted(snapshot)}${where}`,
      path: snapshotPath(snapshot),
      styles: step.styles ?? false,
      rectangle,
      masks: [...masks, ...await buildMasks(step.mask, fault)],
    };
  }
  if (exit === undefined) return undefined;
  // Some shells show a status above 2^31 as a negative number.
  return { kind: "exit", label: `exit ${exit}`, code: exit === "interrupt" ? exit : exit >>> 0 };
}

function buildTyping(
  { text, paste, resize, key, keys }: StepFile,
  { mode, fault }: StepContext,
): Unfinished<InputStep | KeysStep> | undefined {
  const kind = "input";
  if (text !== undefined) return { kind, label: `text ${quoted(text)}`, input: { text } };
  if (paste !== undefined) return { kind, label: `paste ${quoted(paste)}`, input: { paste } };
  if (resize) return { kind, label: `resize ${formatSize(resize)}`, input: { resize } };
  const nameOf = (key: Chord, at: JsonPath): string => {
    if (mode !== "marker" || !isChord(key) || encodeFixed(key) !== undefined) return formatKey(key);
    throw fault(
      at,
      `cannot be ${formatKey(key)}, which has no fixed bytes for a cooperative app\n` +
        'Send the bytes that the app expects as "text"',
    );
  };
  if (key) return { kind, label: `key ${nameOf(key, ["key"])}`, input: { key } };
  const names = keys?.map((key, index) => nameOf(key, ["keys", index])).join(" ");
  return keys && { kind: "keys", label: `keys ${shortened(names!)}`, keys };
}

async function buildMouse(
  step: StepFile,
  { mode, fault }: StepContext,
): Promise<Unfinished<MouseStep>> {
  const kind = (["click", "doubleClick", "hover", "drag", "scroll"] as const)
    .find((kind) => step[kind] !== undefined)!;
  if (mode === "marker") {
    throw fault(
      [kind],
      'has no fixed bytes for a cooperative app\nSend the report that the app expects as "text"',
    );
  }
  const gesture: Gesture = kind === "scroll" ? { kind, notches: step.scroll! } : { kind };
  const keys = kind === "scroll" ? ["at"] : kind === "drag" ? [kind, "to"] : [kind];
  const targets = await Array.fromAsync(
    keys,
    (key) => buildTarget(Reflect.get(step, key), fault, key),
  );
  const places = targets.map(({ description }) => shortened(description)).join(" to ");
  const label = `${kind}${kind === "scroll" ? ` ${step.scroll} at` : ""} ${places}`;
  return { kind: "mouse", label, gesture, targets, button: step.button, modifiers: step.modifiers };
}

async function buildTarget(target: WrittenTarget, fault: Fault, key: string): Promise<Target> {
  if (typeof target === "string") return await buildTarget({ text: target }, fault, key);
  if ("column" in target) return cellTarget(target);
  const { nth, in: rectangle, ...sought } = target;
  return textTarget(await buildSearch(sought, fault, [key]), rectangle, nth);
}

function shortened(text: string): string {
  return abridge(text, LABEL_LENGTH);
}

function quoted(text: string): string {
  return JSON.stringify(shortened(text));
}
