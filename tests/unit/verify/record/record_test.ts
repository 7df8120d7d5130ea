import { assert, assertEquals, assertFalse, assertRejects } from "@std/assert";
import { DureError, UsageError } from "../../../../src/support/errors.ts";
import { recordScenario } from "../../../../src/verify/record/record.ts";
import { MemoryConsole } from "../../../support/memory_console.ts";
import { MemoryBinding } from "../../../support/memory_pseudoconsole.ts";
import { machine, slowApp } from "../scenario/harness.ts";

const STOP = "\x1d";
const PROJECT = { "app": "" };
const directly = { call: (_, work) => Promise.try(work), callNow: (_, work) => work() };

/** Records a user who types each text of `script`, waits for each number and calls each function. */
async function record(behave, script, world = machine(PROJECT, behave)) {
  const { files, clock } = world;
  const binding = new MemoryBinding((app) => behave(app, clock));
  const console = new MemoryConsole(directly, { columns: 30, rows: 6 });
  const host = { files, clock, binding, os: "linux", resolveDirectory: (path) => `/${path}` };
  const request = { path: "t/a.jsonc", command: ["app"], stopKey: ["Control", "]"], onStart() {} };
  let done = false;
  const recording = recordScenario(host, { ...request, console });
  recording.catch(() => {}).then(() => done = true);
  while (!done && !console.isTaken) await clock.advance(0);
  for (const item of [500, ...script]) {
    if (typeof item === "number") await clock.advance(item);
    else if (typeof item === "function") await item(console);
    else console.type(item);
  }
  while (!done) await clock.advanceToNext();
  assertFalse(console.isTaken);
  await recording;
  return { ...world, console, file: JSON.parse(files.text("t/a.jsonc")), app: binding.apps[0] };
}

Deno.test("a recording has a check after each pause, and fails an app that answers otherwise", async () => {
  let answer = "Saved the file";
  const editor = slowApp("\x1b[?1049hWelcome in", (text, app) => {
    if (text === "q") app.exit(0);
    return text === "\x13" ? answer : "";
  });

  const { file, verify, apps, app, console } = await record(editor, ["\x13", 500, "q", 500]);

  assertEquals(file, {
    command: ["app"],
    cwd: "..",
    size: "30x6",
    ready: { until: "Welcome in" },
    steps: [{ key: "Control+s" }, { expect: answer }, { snapshot: "last" }, { text: "q" }, {
      exit: 0,
    }],
  });
  assert(console.written.includes("\x1b[?1049l"));
  assert((await verify()).passed);
  assertEquals(apps[0].launch, app.launch);
  answer = "Saved the file?";
  assertFalse((await verify()).passed);
});

Deno.test("clocks, spinners, counters and timings are neither waited for nor pictured", async () => {
  let count = 0;
  const busy = (app, clock) => {
    app.print("Menu");
    const tick = () => {
      if (app.closed) return;
      const word = ["alpha", "beta", "gamma"][++count % 3];
      app.print(`\x1b[2H\x1b[K${word}\x1b[3H\x1b[Kcounted ${count >> 2}`);
      clock.after(250, tick);
    };
    tick();
    app.onInput = () => app.print(`\x1b[4HBuilt it\x1b[5HTook ${count} ms`);
  };

  const { file, verify } = await record(busy, [2000, "\r", 1200, STOP]);

  assertEquals([file.ready, ...file.steps], [
    { until: "Menu" },
    { key: "Enter" },
    { expect: "Built it" },
    { snapshot: "last", mask: [{ rows: [1, 2] }, { rows: 4 }] },
  ]);
  assert((await verify({ repeat: 3 })).passed);
});

Deno.test("a line that is typed with pauses is one step, which waits for the next prompt", async () => {
  const prompt = "PS C:\\work> ";
  const shell = (app, clock) => {
    app.print(prompt);
    app.onInput = (text) =>
      text === "\r" ? clock.after(4000, () => app.print(`\r\n${prompt}`)) : app.print(text);
  };

  const { file, verify } = await record(shell, ["sle", 900, "ep", 900, "\r", 5000, STOP]);

  assertEquals(file.steps[0], { text: "sleep\n", untilRegex: "PS.*>$" });
  assert(file.deadlineMs >= 16_000);
  assert((await verify()).passed);
});

Deno.test("mouse reports become gestures, and replies and focus reports nothing", async () => {
  const mouse = (...reports) => reports.map((each) => `\x1b[<${each}`).join("");

  const { file } = await record((app) => app.print("\x1b[?1003;1006hBoard"), [
    mouse("35;1;1M", "0;2;1M", "0;2;1m", "0;2;1M", "0;2;1m", "18;3;1M", "18;3;1m"),
    "\x1b[I\x1b[3;1R",
    mouse("0;1;1M", "32;2;2M", "0;3;3m", "64;1;1M", "64;1;1M", "65;1;1M", "35;2;1M", "35;3;1M"),
    (console) => console.resize({ columns: 20, rows: 5 }),
    500,
    STOP,
  ]);

  const cell = (column, row = 0) => ({ column, row });
  assertEquals(file.steps.slice(0, -1), [
    { doubleClick: cell(1) },
    { click: cell(2), button: "right", modifiers: ["Control"] },
    { drag: cell(0), to: cell(2, 2) },
    { scroll: -2, at: cell(0) },
    { scroll: 1, at: cell(0) },
    { hover: cell(2) },
    { resize: "20x5" },
  ]);
});

Deno.test("no file is overwritten, even one that appears during the recording", async () => {
  for (const path of ["t/a.jsonc", "t/a.last.snap"]) {
    const world = machine({ [path]: "mine" });
    await assertRejects(() => record(slowApp("Hi"), [], world), UsageError, "is there already");
  }
  const world = machine(PROJECT);
  const script = ["typed", () => world.files.replace("t/a.jsonc", "mine"), 10, STOP];

  await assertRejects(() => record(slowApp("Hi"), script, world), DureError, '"text": "typed"');

  assertEquals(world.files.text("t/a.jsonc"), "mine");
});

Deno.test("a recording with nothing to check is not written", async () => {
  await assertRejects(() => record(() => {}, ["a", 500, STOP]), DureError, "showed nothing");
});

Deno.test("a pointer that moves all the while hides no pause, and is read in cells", async () => {
  const dialog = (app, clock) => {
    app.print("\x1b[?1003;1016hBoard");
    app.onInput = (text) => text === "o" && clock.after(400, () => app.print("  Open which"));
  };
  const moves = [1, 2, 3, 4, 5, 6, 7, 8].flatMap((column) => [`\x1b[<35;${column};1M`, 100]);
  const click = "\x1b[48;6;30;120;300t\x1b[<0;8;1M\x1b[<0;8;1m";

  const { file, app, console } = await record(dialog, ["o", ...moves, click, 500, STOP]);

  const cell = { column: 7, row: 0 };
  assertEquals(
    file.steps.slice(0, -1),
    [{ text: "o" }, { hover: cell }, { expect: "Open which" }, { click: cell }],
  );
  assert(console.written.includes("Board\x1b[?1016l\x1b[?1006h"));
  assert(app.typed.endsWith("\x1b[<0;75;10m"));
});
