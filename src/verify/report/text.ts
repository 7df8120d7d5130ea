/** Results in words, for a terminal, a CI log and the other reports. */
import { printable } from "../../screen/render/markup.ts";
import { renderText } from "../../screen/render/text.ts";
import { formatSize } from "../../support/size.ts";
import type { ScenarioFailure, ScenarioResult, VerifyResult } from "../scenario/result.ts";
import type { DiffLine } from "../scenario/snapshot.ts";

/** Colours a piece of text by what it is, where there is colour to be had. */
export type Paint = (role: "good" | "bad" | "faint", text: string) => string;

const unpainted: Paint = (_, text) => text;

const SIGNS = { same: " ", expected: "-", actual: "+" } as const;

/** How many of the files that were passed over are named. A project can have hundreds. */
const NAMED_FILES = 3;

/** How many equal rows a diff shows on each side of one that differs. */
const CONTEXT_ROWS = 2;

export function formatDuration(ms: number): string {
  return ms < 999.5 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** Such as `3 passed, 1 failed in 2.1 s`. */
export function formatSummary({ scenarios, durationMs }: VerifyResult): string {
  const failed = scenarios.filter(({ failure }) => failure).length;
  const skipped = scenarios.filter(({ skipped }) => skipped !== undefined).length;
  const updated = scenarios.reduce((sum, each) => sum + each.updated.length, 0);
  const counts = [
    `${scenarios.length - failed - skipped} passed`,
    failed > 0 && `${failed} failed`,
    skipped > 0 && `${skipped} skipped`,
    updated > 0 && `${counted(updated, "snapshot")} written`,
  ];
  return `${counts.filter(Boolean).join(", ")} in ${formatDuration(durationMs)}`;
}

/** A paragraph for each kind of file that the run found and did not use. */
export function formatNotes({ passedOver, unusedSnapshots }: VerifyResult): string[] {
  const listed = (paths: readonly string[]) =>
    paths.map((path) => `\n  ${printable(path)}`).join("");
  const more = passedOver.length - NAMED_FILES;
  return [
    passedOver.length > 0 &&
    `Passed over ${counted(passedOver.length, "file")} with no "command" or "steps":` +
      listed(passedOver.slice(0, NAMED_FILES)) +
      (more > 0 ? `\n  and ${more} more, which --verbose lists` : ""),
    unusedSnapshots.length > 0 &&
    `${counted(unusedSnapshots.length, "snapshot")} that no scenario uses:${
      listed(unusedSnapshots)
    }`,
  ].filter((note) => note !== false);
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The step that failed, what it expected, and the screen or its diff. Empty if none did. */
export function formatFailure(
  { path, steps, failure }: ScenarioResult,
  paint: Paint = unpainted,
): string {
  if (!failure) return "";
  const { step, message } = failure;
  const place = step === 0 ? path : `${path}, step ${step} of ${steps.length - 1}`;
  const lines = [`${place}: ${steps[step].label}`, ...message.split("\n")].map(printable);
  return [...lines, ...evidence(failure, paint)].join("\n");
}

function evidence({ frame, diff }: ScenarioFailure, paint: Paint): string[] {
  if (!frame) return [];
  const text = renderText(frame);
  const blank = text
    ? []
    : ["", "The screen is blank: the app has shown nothing, or has erased it"];
  if (diff) return [...blank, "", ...formatDiff(diff, paint)];
  if (!text) return blank;
  const rows = text.split("\n").map((text, row) => formatRow({ change: "same", row, text }, paint));
  return ["", `The screen, ${formatSize(frame.size)}:`, ...rows];
}

/** A legend, then the rows that differ with their neighbours, then the styles that differ. */
export function formatDiff(diff: readonly DiffLine[], paint: Paint = unpainted): string[] {
  const shown = new Set<number>();
  for (const { change, row, text } of diff) {
    if (change === "same") continue;
    // A line about styles starts with the number of its row.
    const middle = row ?? parseInt(text);
    for (let near = -CONTEXT_ROWS; near <= CONTEXT_ROWS; near++) shown.add(middle + near);
  }
  const isShown = ({ row }: DiffLine) => row === undefined || shown.has(row);
  const lines = diff.flatMap((line, index) => {
    if (isShown(line)) return formatRow(line, paint);
    return index === 0 || isShown(diff[index - 1]) ? paint("faint", "    ... |") : [];
  });
  return [`${paint("good", "- expected")}  ${paint("bad", "+ actual")}`, ...lines];
}

function formatRow({ change, row, text }: DiffLine, paint: Paint): string {
  const gutter = `${SIGNS[change]} ${String(row ?? "style").padStart(5)} |`;
  const content = text && ` ${printable(text)}`;
  if (change === "same") return paint("faint", gutter) + content;
  return paint(change === "expected" ? "good" : "bad", gutter + content);
}
