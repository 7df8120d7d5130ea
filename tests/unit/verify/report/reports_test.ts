import { assert, assertEquals, assertFalse, assertMatch, assertStringIncludes } from "@std/assert";
import { VerifyProgress } from "../../../../cli/verify_progress.ts";
import { Screen } from "../../../../src/screen/screen.ts";
import { Asciicast, MAX_CAST_LENGTH } from "../../../../src/verify/report/asciicast.ts";
import { MAX_SCREENS_LENGTH, renderHtml } from "../../../../src/verify/report/html.ts";
import { renderJunit } from "../../../../src/verify/report/junit.ts";
import { formatFailure } from "../../../../src/verify/report/text.ts";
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
  assertStringIncludes(html, '<div class="actual" data-row="1">&lt;b&gt;<mark>new</mark></div>');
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

Deno.test("a cast has its header, then output, markers, resizes and the exit by interval", async () => {
  const steps = [{ expect: "Hi" }, { resize: "30x5" }, { text: "q" }, { exit: 3 }];
  const { verify, files } = machine({ "t/a.jsonc": scenario(steps) }, (app, clock) => {
    clock.after(20, () => app.print("Hi"));
    app.onInput = () => clock.after(250, () => app.print("Bye").then(() => app.exit(3)));
  });

  await verify({ cast: "o" });

  const [header, ...events] = files.text("o/a.cast").trimEnd().split("\n").map((l) =>
    JSON.parse(l)
  );
  assertEquals([header.version, header.term], [3, { cols: 20, rows: 4 }]);
  assertEquals(events, [
    [0.02, "o", "Hi"],
    [0.1, "m", "resize 30x5"],
    [0, "r", "30x5"],
    [0.02, "m", 'text "q"'],
    [0.25, "o", "Bye"],
    [0, "x", "3"],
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
