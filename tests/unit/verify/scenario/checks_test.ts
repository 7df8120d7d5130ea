import { assertEquals, assertMatch } from "@std/assert";
import { machine, scenario, slowApp } from "./harness.ts";
// Loaded on first use, which takes more turns than the clock waits before it moves on.
import "re2js";

const SCREEN = "\x1b]0;notes\x07日本 \x1b[1;31mno\x1b[m \x1b[1;31mgo\x1b[m\r\nno \x1b[44m  \x1b[m";

/** The failure's message, or nothing. */
async function verdict(step, output = SCREEN, texts = {}) {
  const all = { "t/a.jsonc": scenario([step], { deadlineMs: 50 }), ...texts };
  return (await machine(all, slowApp(output)).verifyOne()).failure?.message;
}

Deno.test("checks of styles, regions, counts and the title pass on what is so", async () => {
  const steps = [
    { expect: "no go", style: { fg: "red", bold: true, bg: "default", italic: false } },
    { expect: "no", style: { fg: 1 }, count: 1 },
    { expect: "no", count: 2 },
    { expectNot: "go", style: { fg: "green" } },
    { expectRegex: "^no$", in: { rows: 0, columns: [5, 6] } },
    { expectNot: "日", in: { columns: [1, -1] } },
    { expectNotRegex: "\\S", in: { rows: [-2, -1] } },
    { expectStyle: { bg: "blue" }, in: { rows: 1, columns: [3, 4] } },
    { expectRegex: "^notes$", in: "title" },
    { cursor: { shape: "block" } },
  ];
  for (const step of steps) assertEquals(await verdict(step), undefined);
});

Deno.test("each kind of check says what is so in its place", async () => {
  for (
    const [step, expected] of [
      [{ expect: "go", style: { fg: "green" } }, /\nThe cell at column 8, row 0 has bold fg=red$/],
      [{ expectNot: "no", style: { bold: true } }, /^Expected not to see the text "no" with bold/],
      [{ expect: "no", count: 1 }, /"no" once within.*\nIt is there 2 times$/],
      [{ expect: "go", in: { rows: 1 } }, /^Expected the text "go" in row 1 within 50 ms$/],
      [{ expectNot: "go", in: { rows: 4 } }, /outside the screen, which is 20x4$/],
      [{ expectStyle: { bg: 4 }, in: { rows: 1, columns: [3, 5] } }, /column 5, row 1 has the def/],
      [{ expect: "other", in: "title" }, /The title is "notes"$/],
      [{ expectNot: "x", in: { file: "missing.txt" } }, /There is no such file$/],
      [{ expectFile: "missing.txt" }, /^Expected a file or folder missing.txt/],
      [{ click: "go", until: "x" }, /^Expected the app to ask for the mouse reports/],
    ]
  ) assertMatch(await verdict(step), expected);
});

Deno.test("a file is read from the app's folder, however its lines end", async () => {
  const texts = { "/t/out.txt": "\uFEFFone\r\ntwo\r\n" };
  const check = (step) => verdict({ ...step, in: { file: "out.txt" } }, SCREEN, texts);

  assertEquals(await check({ expectRegex: "^one\\ntwo$" }), undefined);
  assertMatch(await check({ expect: "three" }), /It holds "one/);
  assertMatch(await verdict({ expectNoFile: "out.txt" }, SCREEN, texts), /^Expected no file/);
});

Deno.test("masks keep widths, and a snapshot can be of a part of the screen", async () => {
  const mask = ["本", { regex: "g." }, { rows: 1, columns: [6, 7] }];
  const step = { snapshot: "s", styles: true, mask, in: { rows: [0, 1], columns: [2, -1] } };
  const { verifyOne, files } = machine({ "t/a.jsonc": scenario([step]) }, slowApp(SCREEN));

  await verifyOne({ update: true });

  assertEquals(files.text("t/a.s.snap").split("\n"), [
    "▒▒ no ▒▒",
    "    ▒▒",
    "",
    "--- styles: row, columns, style, text ---",
    '0 3-4 bold fg=red "no"',
    '1 1-2 bg=blue ""',
    "",
  ]);
  assertEquals((await verifyOne()).failure, undefined);
});

Deno.test("what a blank does not show is not compared, in older snapshots too", async () => {
  const heading = "a b\n\n--- styles: row, columns, style, text ---\n";
  const saved = `${heading}0 0-4 bg=blue bold fg=red "a b"\n2 0-9 fg=green ""\n`;
  const check = (output, snap = saved) =>
    verdict({ snapshot: "s", styles: true }, output, { "t/a.s.snap": snap });

  assertEquals(await check("\x1b[44;1;31ma\x1b[22;32m \x1b[1;31mb\x1b[0;44m  "), undefined);
  assertMatch(await check("\x1b[44;1;31ma\x1b[4m \x1b[24mb  "), /^Expected the screen/);
  assertMatch(await check("\x1b[44;1;31ma b "), /^Expected the screen/);
  assertMatch(await check("a b", `${heading}not a style\n`), /^Expected the screen/);
});

Deno.test("a snapshot that differs carries both pictures", async () => {
  const saved = '日x\n\n--- styles: row, columns, style, text ---\n0 2-2 bold "x"\n';
  const texts = { "t/a.jsonc": scenario([{ snapshot: "s", styles: true }]), "t/a.s.snap": saved };

  const { expected, actual } = (await machine(texts, slowApp("y")).verifyOne()).failure.snapshot;

  assertEquals(expected.rows[0], [{ text: "日", width: 2 }, { text: "x", width: 1, bold: true }]);
  assertEquals([actual.rows[0], actual.size], [[{ text: "y", width: 1 }], expected.size]);
});
