import { assertEquals } from "@std/assert";
import { runConfig } from "../../src/termverify/adapter/defaults.ts";
import { ready, realAdapter } from "../support/adapter_contract.ts";
import { linuxTestWith } from "../support/linux.ts";
import { temporaryFolder } from "../support/temporary_folder.ts";

/** Set `DURE_REPEATS=100` for the long check. */
const REPEATS = Number(Deno.env.get("DURE_REPEATS") ?? 3);

const LINES = Array.from({ length: 200 }, (_, index) => `line ${index + 1}`);

/** Holds once the screen has this text and the cursor has come to rest at this place. */
function shows(text, row, column) {
  return (screen) =>
    screen.text().includes(text) && screen.cursor.visible && screen.cursor.row === row &&
    screen.cursor.column === column;
}

/** Runs the steps again and again, and gives the frames, which must be the same every time. */
async function repeatedFrames(command, started, steps) {
  using folder = temporaryFolder();
  const root = folder.path;
  await Deno.writeTextFile(`${root}/lines.txt`, `${LINES.join("\n")}\n`);
  const variables = { LESS: "", LESSOPEN: "", LESSHISTFILE: "-", LC_ALL: "C" };
  let first;
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    await using app = realAdapter({ command, root, variables, mode: "unmodified" });
    await ready(app.start({ config: runConfig({ columns: 60, rows: 10 }), until: started }));
    const frames = [app.screen.frame()];
    for (const [input, until] of steps) {
      await ready(app.send(input, until));
      frames.push(app.screen.frame());
    }
    assertEquals(app.outcome.payload.exit, { kind: "code", value: 0 });
    assertEquals(frames, first ??= frames);
  }
  return first.map(({ rows }) =>
    rows.map((cells) => cells.map(({ text }) => text).join("").trimEnd())
  );
}

linuxTestWith("vim", "vim gives the same frames on every run", async () => {
  const command = ["vim", "-u", "NONE", "-i", "NONE", "-N", "-n", "lines.txt"];

  const frames = await repeatedFrames(command, shows("line 9", 0, 0), [
    [{ key: "ArrowDown" }, shows("line 2", 1, 0)],
    [{ text: "ihello " }, shows("hello line 2", 1, 6)],
    [{ key: "Control+c" }, shows("hello line 2", 1, 5)],
    [{ resize: { columns: 40, rows: 14 } }, shows("line 13", 1, 5)],
    [{ text: ":q!\n" }, { exit: true }],
  ]);

  assertEquals(frames[4].slice(0, 13), LINES.slice(0, 13).with(1, "hello line 2"));
});

linuxTestWith("less", "less gives the same frames on every run", async () => {
  const frames = await repeatedFrames(["less", "lines.txt"], shows("lines.txt", 9, 9), [
    // less sets application cursor keys, and does not know the fixed bytes of this one.
    [{ key: "ArrowDown" }, shows("line 10\n:", 9, 1)],
    [{ text: "/line 150\n" }, shows("line 158\n:", 9, 1)],
    [{ key: "G" }, shows("(END)", 9, 5)],
    [{ key: "q" }, { exit: true }],
  ]);

  assertEquals(frames[1], [...LINES.slice(1, 10), ":"]);
  assertEquals(frames[3], [...LINES.slice(-9), "(END)"]);
});
