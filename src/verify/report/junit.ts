import { escapeMarkup } from "../../screen/render/markup.ts";
import type { ScenarioResult, VerifyResult } from "../scenario/result.ts";
import { formatFailure } from "./text.ts";

/** The results as JUnit XML: one suite, with a test case for each scenario. */
export function renderJunit({ scenarios, durationMs }: VerifyResult): string {
  const totals = attributes({
    name: "dure verify",
    tests: scenarios.length,
    failures: scenarios.filter(({ failure }) => failure).length,
    errors: 0,
    time: seconds(durationMs),
  });
  const skipped = scenarios.filter(({ skipped }) => skipped !== undefined).length;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals} skipped="${skipped}">`,
    ...scenarios.flatMap(testCase).map((line) => `    ${line}`),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}

function testCase(result: ScenarioResult): string[] {
  const { name, path, durationMs, failure, skipped } = result;
  const about = attributes({ classname: "dure", name, file: path, time: seconds(durationMs) });
  if (skipped !== undefined) {
    return [
      `<testcase ${about}>`,
      `  <skipped ${attributes({ message: skipped })}/>`,
      "</testcase>",
    ];
  }
  if (!failure) return [`<testcase ${about}/>`];
  const [message] = failure.message.split("\n");
  const detail = escapeMarkup(formatFailure(result));
  return [
    `<testcase ${about}>`,
    `  <failure ${attributes({ message, type: "StepFailure" })}>${detail}</failure>`,
    "</testcase>",
  ];
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values).map(([name, value]) => `${name}="${escapeMarkup(String(value))}"`)
    .join(" ");
}

function seconds(ms: number): string {
  return (ms / 1000).toFixed(3);
}
