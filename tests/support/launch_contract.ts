/** The test API on real apps. Each platform's tests call this. */
import { assertEquals, assertRejects, assertStringIncludes, assertThrows } from "@std/assert";
import { join } from "@std/path";
import { ExpectationError, launch } from "../../mod.ts";
import { DEADLINE_MS, fixtureApp } from "./dure.ts";
import { temporaryFolder } from "./temporary_folder.ts";

const ACCENT = { style: { bg: "#7D56F4" } };
/** For a check that is meant to fail. */
const SOON = { deadlineMs: 200 };

const editor = (options) =>
  launch(fixtureApp("editor.mjs"), { ready: "[Save]", deadlineMs: DEADLINE_MS, ...options });
const script = (code, options) =>
  launch([Deno.execPath(), "eval", "--no-config", code], { deadlineMs: DEADLINE_MS, ...options });

/** @param test Declares a test that runs on one platform only. */
export function launchContract(test) {
  test("a test can follow a line editor's text, cursor and history", async () => {
    await using app = await editor({ size: "60x10" });
    const line = app.region({ rows: 0 });

    await app.type("end");
    await app.press(["ArrowLeft", "ArrowLeft", "ArrowLeft"]);
    await app.type("the ");
    await line.expectText("> the end");
    await app.expectCursor({ column: 6, row: 0, visible: true });
    await app.press(["Delete", "Backspace", "ArrowRight"]);
    await line.expectText(/^> THEND$/i);
    await app.press("Enter");
    await app.getByText("thend").expectHidden();
    await app.press(["ArrowUp", "Control+l"]);
    await app.expectNoText("log of");
    await app.history.expectText("log of thend", { count: 1 });
    await app.history.expectNoText(/log of (x|y)/);
    await assertRejects(() => app.getByText("log of").click(SOON), ExpectationError, "log of");
    await app.press(["Enter", ..."aZ9!#$%&()*,/:;<=?@[]^_{|}~"]);
    await line.expectText("aZ9!#$%&()*,/:;<=?@[]^_{|}~");
  });

  test("a test can follow a list of suggestions by colour, and through resizes", async () => {
    await using app = await editor();

    await app.type("a");
    await app.getByText("apple").expectVisible(ACCENT);
    await app.getByText("🍎").expectCount(2);
    await app.getByText("idle").expectVisible({ style: { fg: 2, bg: "default", bold: false } });
    await app.region({ rows: 2, columns: [1, 15] }).expectStyle(ACCENT.style);
    for (
      const wrong of [
        () => app.expectText("apricot", { ...ACCENT, ...SOON }),
        () => app.expectNoText("apple", { ...ACCENT, ...SOON }),
        () => app.getByText("🍎").expectCount(1, SOON),
      ]
    ) await assertRejects(wrong, ExpectationError);
    const wide = await app.text();
    await app.resize({ columns: 21, rows: 30 });
    await app.expectNoText("│");
    await app.resize("80x24");
    await app.expectText("│");
    assertEquals(await app.text(), wide);
    await app.press("ArrowDown");
    await app.getByText("apple").expectHidden(ACCENT);
    await app.press("ArrowDown");
    await app.expectText("avocado", ACCENT);
    await app.expectNoText("apple");
    await app.press(["Tab", "Enter", "b"]);
    await app.expectText("blueberry w…│");
  });

  test("a test can click, hover, drag and scroll", async () => {
    await using app = await editor();
    const [save, copy] = [app.getByText("[Save]"), app.getByText("Copy")];

    await save.hover();
    await app.expectText("over 2,1");
    await copy.nth(-1).click({ button: "right", modifiers: ["Control"] });
    await app.expectText("click 18 16,1");
    await app.cell(40, 5).doubleClick();
    await app.expectText("double 0 40,5");
    await save.dragTo(copy.nth(0));
    await app.expectText("drag 2,1 to 9,1");
    await save.scroll(-3);
    await app.expectText("wheel -3");
    // A press and its release, with a check between them, are typed as the reports themselves.
    await app.type("\x1b[<0;31;6M");
    await app.expectNoText("click");
    await app.type("\x1b[<0;31;6m");
    await app.expectText("click 0 30,5");
    await assertRejects(() => copy.click(), ExpectationError, "1: column 16, row 1");
    await assertRejects(() => app.cell(80, 0).click(SOON), ExpectationError, "outside the screen");
  });

  test("a test gets a fresh folder, and can check files and the title", async () => {
    using source = temporaryFolder();
    Deno.mkdirSync(join(source.path, "sub"));
    Deno.writeTextFileSync(join(source.path, "sub/copied.txt"), "one");
    let folder;
    {
      await using app = await editor({
        temp: { copy: [source.path], files: { "a/b.txt": "two" } },
      });
      folder = app.directory;

      await app.file("saved.txt").expectMissing();
      await app.type("note");
      await app.press("Control+s");
      await app.file("saved.txt").expectText(/^note$/);
      await app.title.expectText("saved");
      await app.file("sub/copied.txt").expectText("one");
      await app.file("a/b.txt").expectExists();
    }
    assertThrows(() => Deno.statSync(folder), Deno.errors.NotFound);
  });

  test("a snapshot is written on request, and a difference throws with its rows", async () => {
    using folder = temporaryFolder();
    const file = join(folder.path, "box.snap");
    const run = async (text, update, options) => {
      await using app = await editor({ update, mask: [/idle/] });
      await app.type(text);
      await app.region({ rows: [1, 3] }).expectSnapshot(file, { styles: true, ...options });
    };

    await run("a", true);
    await run("a", false);
    const { message } = await assertRejects(() => run("b", false, SOON), ExpectationError);

    assertStringIncludes(Deno.readTextFileSync(file), "[Copy] ▒▒▒▒\n│🍎 apple");
    assertStringIncludes(message, "apple");
  });

  test("a crash that no call expects throws as the app is closed", async () => {
    const run = async (expected) => {
      await using app = await editor();
      await app.press(["x", "Control+d"]);
      if (expected) await app.expectExit(expected);
    };

    await assertRejects(() => run(), ExpectationError, "exited with status 3");
    await run(3);
  });

  test("what an app printed as it failed to start can be checked, also off the screen", async () => {
    const code = "console.error('usage: app' + '\\n'.repeat(40) + 'end'); Deno.exit(2)";
    await using app = await script(code);

    await app.expectExit(2);

    await app.expectNoText("usage: app");
    await app.history.expectText(/^usage: app\n{40}end$/);
  });

  test("an app that Ctrl+C ends has one exit value on every system", async () => {
    await using app = await script("console.log('up'); setInterval(() => {}, 1000)", {
      ready: "up",
    });

    await app.press("Control+c");

    await app.expectExit("interrupt");
  });

  test("an app's terminal variables do not depend on where the test runs", async () => {
    const names = ["TERM", "COLORTERM", "CI", "NO_COLOR", "DURE_GONE", "DURE_KEPT"];
    using restore = new DisposableStack();
    for (const name of names) {
      const old = Deno.env.get(name);
      restore.defer(() => old === undefined ? Deno.env.delete(name) : Deno.env.set(name, old));
      Deno.env.set(name, "outer");
    }
    const code = `console.log(${JSON.stringify(names)}.map((name) => Deno.env.get(name)).join())`;

    await using app = await script(code, { env: { DURE_GONE: null } });

    await app.expectText("xterm-256color,truecolor,,,,outer");
  });

  test("the echo of a line that the app never reads meets no check", async () => {
    await using app = await script("console.log('up'); setInterval(() => {}, 1000)", {
      ready: "up",
    });

    await app.type("echo hello\n");

    await assertRejects(() => app.expectText("hello", SOON), ExpectationError, "to read its input");
  });
}
