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

export function formatDuration(ms: number): string {
  return ms < 999.5 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** Such as `3 passed, 1 failed in 2.1 s`. */
export function formatSummary({ scenarios, durationMs }: VerifyResult): string {
  const failed = scenarios.filter(({ failure }) => failure).length;
  const updated = scenarios.reduce((sum, each) => sum + each.updated.length, 0);
  const counts = [
    `${scenarios.length - failed} passed`,
    failed > 0 && `${failed} failed`,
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

function evidence({ step, frame, diff }: ScenarioFailure, paint: Paint): string[] {
  const draw = ({ change, row, text }: DiffLine): string => {
    const gutter = `${SIGNS[change]} ${String(row ?? "style").padStart(5)} |`;
    const content = text && ` ${printable(text)}`;
    if (change === "same") return paint("faint", gutter) + content;
    return paint(change === "expected" ? "good" : "bad", gutter + content);
  };
  if (diff) {
    return ["", `${paint("good", "- expected")}  ${paint("bad", "+ actual")}`, ...diff.map(draw)];
  }
  const text = frame && renderText(frame);
  if (!frame || !text) return step === 0 ? [] : ["", "The screen is blank"];
  const rows = text.split("\n").map((text, row) => draw({ change: "same", row, text }));
  return ["", `The screen, ${formatSize(frame.size)}:`, ...rows];
}
