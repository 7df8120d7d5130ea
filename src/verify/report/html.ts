import { escapeMarkup } from "../../screen/render/markup.ts";
import { renderSvg } from "../../screen/render/svg.ts";
import type { ScenarioFailure, ScenarioResult, VerifyResult } from "../scenario/result.ts";
import { differingCells } from "./differing_cells.ts";
import { PAGE_SCRIPT } from "./page_script.ts";
import { PAGE_STYLE } from "./page_style.ts";
import { formatDiff, formatDuration, formatSummary } from "./text.ts";

/** The page may load nothing and send nothing, wherever it is opened. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/** In UTF-16 units. Browsers give up on a page that is much larger. */
export const MAX_SCREENS_LENGTH = 100_000_000;

const MARKS = { passed: "✓", failed: "✗", skipped: "·" } as const;

/** The results as one page that needs no other file, with the screen after every step. */
export function renderHtml(result: VerifyResult): string {
  const summary = formatSummary(result);
  const failuresFirst = result.scenarios.toSorted((a, b) => +!a.failure - +!b.failure);
  const templates = new Templates();
  const scenarios = failuresFirst.map((each) => scenarioList(each, templates));
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>dure verify: ${summary}</title>
<style>${PAGE_STYLE}</style>
<header>
<h1>dure verify</h1>
<p class="${result.passed ? "passed" : "failed"}">${summary}</p>
<p class="keys"><kbd>←</kbd><kbd>→</kbd> step <kbd>↑</kbd><kbd>↓</kbd> scenario <kbd>F</kbd> next failure</p>
</header>
<nav aria-label="Scenarios">
${scenarios.join("\n")}
</nav>
<main>
<h2 aria-live="polite"></h2>
<div id="view"><noscript>Allow scripts on this page to see the screens.</noscript></div>
</main>
${templates.markup()}
<script>${PAGE_SCRIPT}</script>
</html>
`;
}

/** What the steps show. Many show the same screen, which is then in the page once. */
class Templates {
  #ids = new Map<string, string>();
  #length = 0;

  get isFull(): boolean {
    return this.#length >= MAX_SCREENS_LENGTH;
  }

  idOf(markup: string): string {
    if (!this.#ids.has(markup)) {
      this.#ids.set(markup, `view-${this.#ids.size}`);
      this.#length += markup.length;
    }
    return this.#ids.get(markup)!;
  }

  markup(): string {
    return [...this.#ids].map(([markup, id]) => `<template id="${id}">${markup}</template>`)
      .join("\n");
  }
}

function scenarioList(result: ScenarioResult, templates: Templates): string {
  const { name, steps, failure, skipped, durationMs } = result;
  const items = steps.map(({ label, status, durationMs, picture }, index) => {
    const view = status === "failed"
      ? failureView(failure!) + screenView(picture)
      : status === "skipped"
      ? note(skipped === undefined ? "This step did not run." : `Skipped: ${skipped}`)
      : templates.isFull
      ? note("The page is full. Run fewer scenarios to see this screen.")
      : screenView(picture);
    const time = status === "skipped" ? "" : formatDuration(durationMs);
    return `<li><button class="${status}" data-view="${templates.idOf(view)}">` +
      `${line(status, `${index === 0 ? "" : `${index}. `}${label}`, time)}</button></li>`;
  });
  const status = failure ? "failed" : skipped === undefined ? "passed" : "skipped";
  const time = status === "skipped" ? status : formatDuration(durationMs);
  return `<details name="scenario"><summary class="${status}">` +
    `${line(status, name, time)}</summary>` +
    `<ol>\n${items.join("\n")}\n</ol></details>`;
}

function line(status: keyof typeof MARKS, label: string, time: string): string {
  return `<span class="mark" role="img" aria-label="${status}">${MARKS[status]}</span>` +
    `<span class="label">${escapeMarkup(label)}</span><span class="time">${time}</span>`;
}

function note(text: string): string {
  return `<p class="note">${escapeMarkup(text)}</p>`;
}

function screenView(picture: string | undefined): string {
  return picture ? `<div class="screens">${figure("Screen", picture)}</div>` : "";
}

function failureView({ message, diff, snapshot }: ScenarioFailure): string {
  const heading = `<p class="message">${escapeMarkup(message)}</p>`;
  if (!diff || !snapshot) return heading;
  const { expected, actual } = snapshot;
  const cells = differingCells(expected, actual);
  return `${heading}<div class="screens diff">${figure("Expected", renderSvg(expected, cells))}` +
    `${figure("Actual", renderSvg(actual, cells))}</div>` +
    `<pre>${escapeMarkup(formatDiff(diff).join("\n"))}</pre>`;
}

function figure(caption: string, markup: string): string {
  return `<figure><figcaption>${caption}</figcaption>${markup}</figure>`;
}
