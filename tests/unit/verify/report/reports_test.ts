import { assert, assertEquals, assertFalse, assertMatch, assertStringIncludes } from "@std/assert";
import { VerifyProgress } from "../../../../cli/verify_progress.ts";
import { Screen } from "../../../../src/screen/screen.ts";
import { Asciicast, MAX_CAST_LENGTH } from "../../../../src/verify/report/asciicast.ts";
import { differingCells } from "../../../../src/verify/report/differing_cells.ts";
import { MAX_SCREENS_LENGTH, renderHtml } from "../../../../src/verify/report/html.ts";
import { renderJunit } from "../../../../src/verify/report/junit.ts";
import { formatDiff, formatFailure, formatSummary } from "../../../../src/verify/report/text.ts";
import { ManualClock } from "../../../support/manual_clock.ts";
import { machine, scenario, slowApp } from "../scenario/harness.ts";

const MARKUP = "<img src=x>&]]>";
const SIZE = { columns: 20, rows: 4 };

/** One scenario that passes, and one that fails on a snapshot. Both are full of markup. */
function mixedRun() {
  const steps = [{ expect: MARKUP }, { snapshot: "s" }, { text: "</script>" }];
  return machine({
    "t/a&'.jsonc": scenario(steps.slice(0, 1)),
    "t/b.jsonc": scenario(steps),
    "t/b.s.snap": `${MARKUP}\n<b>old\x1b\n`,
  }, slowApp(`${MARKUP}\r\n<b>new`)).verify({ report: "r.html" });
}

Deno.test("a failure in words has the step, what was expected and the screen", async () => {
  const texts = { "t/a.jsonc": scenario([{ expect: "Saved" }, { exit: 0 }]) };

  const text = formatFailure(await machine(texts, slowApp("Menu\r\n\r\n  Quit")).verifyOne());

  assertEquals(text.replace("\\", "/").split("\n"), [
    't/a.jsonc, step 1 of 2: expect "Saved"',
    'Expected the text "Saved" within 2000 ms',
    "",
    "The screen, 20x4:",
    "      0 | Menu",
    "      1 |",
    "      2 |   Quit",
  ]);
});

Deno.test("a snapshot's failure has its diff, with nothing that a terminal would obey", async () => {
  const { scenarios } = await mixedRun();

  assertStringIncludes(formatFailure(scenarios[1]), "-     1 | <b>old\ufffd\n+     1 | <b>new");
});

Deno.test("JUnit XML counts the cases, and keeps the screen's text as text", async () => {
  const xml = renderJunit(await mixedRun());

  assertMatch(xml, /<testsuite name="dure verify" tests="2" failures="1" /);
  assertMatch(xml, /<testcase classname="dure" name="a&amp;&#39;" [^<>]*\/>/);
  assertStringIncludes(xml, "&lt;img src=x&gt;&amp;]]&gt;");
  assertEquals(
    [...new Set(xml.match(/<[a-z]+/g))],
    ["<testsuites", "<testsuite", "<testcase", "<failure"],
  );
});

Deno.test("the page keeps all of a user's text as text, and refers to no other file", async () => {
  const html = renderHtml(await mixedRun());

  assertStringIncludes(html, "&lt;img src=x&gt;");
  assertFalse(/<img|<b>|<link| href=|url\(/.test(html));
  assertEquals(html.match(/<\/script>/g).length, 1);
});

Deno.test("the page puts failures first, marks what differs and holds each screen once", async () => {
  const html = renderHtml(await mixedRun());

  assertEquals(html.match(/(?<=<summary class=")\w+/g), ["failed", "passed"]);
  assertEquals(html.match(/class="outline"/g).length, 2);
  const views = html.match(/(?<=data-view=")[\w-]+/g);
  assertEquals([views.length, new Set(views).size], [6, 3]);
  for (const id of views) assertStringIncludes(html, `<template id="${id}">`);
});

Deno.test("a page that is full still shows the screens of failed steps", () => {
  const step = (status, picture) => ({ label: "", status, durationMs: 0, picture });
  const steps = [step("passed", " ".repeat(MAX_SCREENS_LENGTH)), step("passed", "<svg id=lost>")];
  steps.push(step("failed", "<svg id=kept>"));
  const only = { name: "a", durationMs: 0, steps, failure: { message: "" }, updated: [] };

  const html = renderHtml({ passed: false, durationMs: 0, scenarios: [only] });

  assertMatch(html.slice(MAX_SCREENS_LENGTH), /The page is full.*<svg id=kept>/s);
});

Deno.test("a cast has its header, then output, markers, resizes and the exit", async () => {
  const steps = [{ expect: "Hi" }, { resize: "30x5" }, { text: "q" }, { exit: 3 }];
  const { verify, files } = machine({ "t/a.jsonc": scenario(steps) }, (app, clock) => {
    clock.after(20, () => app.print("Hi"));
    app.onInput = () => clock.after(250, () => app.print("Bye").then(() => app.exit(3)));
  });

  await verify({ cast: "o" });

  const [header, ...events] = files.text("o/a.cast").trimEnd().split("\n").map((l) =>
    JSON.parse(l)
  );
  assertEquals([header.version, header.width, header.height], [2, 20, 4]);
  assertEquals(events, [
    [0.02, "o", "Hi"],
    [0.12, "m", "resize 30x5"],
    [0.12, "r", "30x5"],
    [0.14, "m", 'text "q"'],
    [0.39, "o", "Bye"],
    [0.39, "m", "exit 3"],
  ]);
});

Deno.test("a cast stops growing at its limit, and says so", () => {
  const cast = new Asciicast("flood", SIZE, new ManualClock());
  const piece = new Uint8Array(MAX_CAST_LENGTH / 4).fill(0x61);

  for (let count = 0; count < 6; count++) cast.output(piece);

  assert(cast.text().length < MAX_CAST_LENGTH + 1000);
  assertMatch(cast.text().slice(-100), /"m","Too much output/);
});

Deno.test("live progress is one row at any width, and leaves only the results", async () => {
  using screen = new Screen({ size: { columns: 30, rows: 4 }, scrollback: 0 });
  const write = (text) => screen.write(text.replaceAll("\n", "\r\n"));
  const output = {
    isTerminal: true,
    style: (_, text) => text,
    write,
    line: (t) => write(t + "\n"),
  };
  const clock = new ManualClock();
  const progress = new VerifyProgress(output, clock);
  const plan = ["login", "search"].map((name) => ({ name, steps: [{}, {}] }));
  progress.plan(plan);

  for (const each of plan) progress.step(each, 1);
  await clock.advance(100);
  assertMatch(screen.text(), /^\[0\/2\] login \(step 1 of 2\), s.*$/);
  progress.result({ name: "login", durationMs: 5, updated: [] });
  assertEquals(screen.text(), "ok   login (5 ms)\n[1/2] search (step 1 of 2)");
  progress.result({ name: "search", durationMs: 1500, updated: [] });
  assertEquals(screen.text(), "ok   login (5 ms)\nok   search (1.5 s)");
});

Deno.test("a diff shows the rows that differ, in text or in style, with two rows around them", () => {
  const same = (row) => ({ change: "same", row, text: "=" });
  const diff = Array.from({ length: 20 }, (_, row) => same(row));
  diff.splice(5, 1, { change: "expected", row: 5, text: "a" }, {
    change: "actual",
    row: 5,
    text: "b",
  });
  diff.push({ change: "actual", text: '19 0-0 bold "="' });

  const gutters = formatDiff(diff).slice(1).map((line) => line.split("|")[0].replaceAll(" ", ""));

  assertEquals(gutters.join(" "), "... 3 4 -5 +5 6 7 ... 17 18 19 +style");
});

Deno.test("a failure says so when the app has shown nothing", async () => {
  for (const more of [{}, { ready: { until: "Hi" } }]) {
    const texts = { "t/a.jsonc": scenario([{ snapshot: "s" }], more), "t/a.s.snap": "Hi" };

    assertStringIncludes(formatFailure(await machine(texts).verifyOne()), "app has shown nothing");
  }
});

Deno.test("cells differ by text or style, column by column, and a wide one as a whole", () => {
  const frameOf = (text) => {
    using screen = new Screen({ size: SIZE, scrollback: 0 });
    screen.write(text);
    return screen.frame();
  };

  assertEquals(differingCells(frameOf("ab日c\r\nxy"), frameOf("ab本c  !\r\nx\x1b[1my")), [
    { row: 0, column: 2, width: 2 },
    { row: 0, column: 7, width: 1 },
    { row: 1, column: 1, width: 1 },
  ]);
});

Deno.test("a skip is no pass in any report, and each gives its reason", async () => {
  const texts = { "t/a.jsonc": scenario([{ exit: 0 }], { skip: "<needs> vim" }) };
  const result = await machine(texts).verify();
  const lines = [];
  const output = { style: (_, text) => text, line: (text) => lines.push(text) };

  new VerifyProgress(output).result(result.scenarios[0]);

  assertEquals(lines, ["skip a (<needs> vim)"]);
  assertMatch(formatSummary(result), /^0 passed, 1 skipped/);
  assertMatch(renderJunit(result), /skipped="1".*<skipped message="&lt;needs&gt; vim"/s);
  assertMatch(renderHtml(result), /<summary class="skipped">.*Skipped: &lt;needs&gt; vim/s);
});
