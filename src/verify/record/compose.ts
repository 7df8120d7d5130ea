/** From what the user did and saw to the steps of a scenario. */
import type { ExitStatus } from "../../ports/pseudoconsole.ts";
import { DEFAULT_DEADLINE_MS } from "../scenario/schema.ts";
import { INTERRUPT_CODES } from "../scenario/step_runner.ts";
import { isPointerMove, type UserInput } from "./input_decoder.ts";
import { StepList, type WrittenStep } from "./step_list.ts";
import type { ScreenView } from "./screen_watcher.ts";
import { gonePhrase, isEcho, newPhrase, promptWait } from "./waits.ts";

export const SNAPSHOT_NAME = "last";
/** How many times slower than in the recording the app may be on a replay. */
const SLOWDOWN = 4;

/** Inputs with no pause between them, and the screen at the end of the pause that followed. */
export interface Turn {
  readonly inputs: readonly UserInput[];
  readonly view: ScreenView;
}

export interface Recording {
  /** The first is the start of the app, in which only the pointer moves. */
  readonly turns: readonly Turn[];
  /** Absent if the user stopped the recording first. */
  readonly exit?: ExitStatus;
}

export interface Composition {
  readonly ready?: object;
  readonly deadlineMs?: number;
  readonly steps: WrittenStep[];
  /** What the snapshot step is to find. Absent if the app never showed anything. */
  readonly snapshot?: ScreenView;
}

export function compose({ turns, exit }: Recording): Composition {
  const pictured = turnToPicture(turns, exit !== undefined);
  const list = new StepList();
  let typed = "";
  for (const [index, { inputs, view }] of turns.entries()) {
    for (const [place, input] of inputs.entries()) {
      list.add(input, place > 0);
      if ("text" in input || "paste" in input) typed += Object.values(input)[0];
    }
    if (exit && index === turns.length - 1) list.close(exitStep(exit));
    else if (index > 0) addWaits(list, turns[index - 1].view, turns[index], typed);
    if (index === pictured) list.close(snapshotStep(view));
    if (inputs.some((input) => "key" in input)) typed = "";
  }
  const slowest = turns.flatMap(({ view }) => view.rows)
    .reduce((most, { delayMs, varies }) => varies ? most : Math.max(most, delayMs), 0);
  const deadlineMs = Math.ceil(slowest * SLOWDOWN / 1000) * 1000;
  return {
    ready: turns.length > 1 ? readyWait(turns[0].view) : undefined,
    deadlineMs: deadlineMs > DEFAULT_DEADLINE_MS ? deadlineMs : undefined,
    steps: list.steps,
    snapshot: turns[pictured]?.view,
  };
}

function readyWait(view: ScreenView): object | undefined {
  const until = newPhrase({ ...view, rows: [] }, view);
  return promptWait(view) ?? (until ? { until } : hasText(view) ? { untilIdle: 0.5 } : undefined);
}

/** @param typed The text since the last other key. Its echo is no answer. */
function addWaits(list: StepList, before: ScreenView, { inputs, view }: Turn, typed: string): void {
  const last = inputs.findLast((input) => !isPointerMove(input))!;
  const key = "key" in last ? last.key.join("+") : undefined;
  // A line that is being edited shows suggestions, which come from the history of other runs.
  const isEditing = key === "Backspace" || ("text" in last && isEcho(before, view, typed));
  if (isEditing || ("mouse" in last && ["press", "drag"].includes(last.mouse.action))) {
    return;
  }

  const hasMovedDown = view.scrolled + view.cursorRow > before.scrolled + before.cursorRow;
  const prompt = key === "Enter" && last === inputs.at(-1) && hasMovedDown
    ? promptWait(view)
    : undefined;
  if (prompt) {
    Object.assign(list.steps.at(-1)!, prompt);
    list.close();
  }
  const shown = newPhrase(before, view, `${typed}\n${prompt ? `${view.prompt} ${typed}` : ""}`);
  const gone = shown || prompt ? undefined : gonePhrase(before, view);
  if (shown) list.close({ expect: shown });
  else if (gone) list.close({ expectNot: gone });
}

/** The index of the last turn that shows the app at work, or -1 if none shows anything. */
function turnToPicture(turns: readonly Turn[], hasExited: boolean): number {
  let end = turns.length;
  // A full-screen app takes its screen away as it exits, and its command to quit is of no interest.
  if (hasExited && turns.at(-2)?.view.isAlternate) {
    end--;
    const isTyping = (turn: number) => turns[turn].inputs.every((input) => "text" in input);
    if (!isTyping(end)) {
      while (end > 1 && isTyping(end - 1) && isOnLastRow(turns[end - 1].view)) end--;
    }
  }
  return turns.slice(0, end).findLastIndex(({ view }) => hasText(view));
}

function snapshotStep({ rows }: ScreenView): WrittenStep {
  const spans: [first: number, last: number][] = [];
  for (const [row, { varies }] of rows.entries()) {
    if (varies && spans.at(-1)?.[1] === row - 1) spans.at(-1)![1] = row;
    else if (varies) spans.push([row, row]);
  }
  // Whole rows, since what varies in length moves all that follows it.
  const mask = spans.map(([first, last]) => ({ rows: first === last ? first : [first, last] }));
  return { snapshot: SNAPSHOT_NAME, ...mask.length > 0 && { mask } };
}

function exitStep({ code }: ExitStatus): WrittenStep {
  return { exit: INTERRUPT_CODES.includes(code) ? "interrupt" : code };
}

/** Whether the cursor is on a command line, as that of vim or less. */
function isOnLastRow({ cursorRow, rows }: ScreenView): boolean {
  return cursorRow === rows.length - 1;
}

function hasText({ rows }: ScreenView): boolean {
  return rows.some(({ text }) => text !== "");
}
