import { assertEquals } from "@std/assert";
import { replyKind } from "../../../src/screen/query.ts";
import { screenWith } from "./support.ts";

const ANSWERS = [
  ["\x1b[c", "\x1b[?61;22c"],
  ["\x1b[>c", "\x1b[>0;10;1c"],
  ["\x1b[=c", "\x1bP!|00000000\x1b\\"],
  ["\x1b[5n", "\x1b[0n"],
  ["\x1b[2;3H\x1b[6n", "\x1b[2;3R"],
  [`${"x".repeat(20)}\x1b[6n`, "\x1b[1;20R"],
  ["\x1b[3;5r\x1b[?6h\n\x1b[?6n", "\x1b[?2;1;1R"],
  ["\x1b[?996n", "\x1b[?997;1n"],
  ["\x1b[?2026$p", "\x1b[?2026;2$y"],
  ["\x1b[?1049h\x1b[?1049$p", "\x1b[?1049;1$y"],
  ["\x1b[?2048$p", "\x1b[?2048;0$y"],
  ["\x1b[4h\x1b[4$p", "\x1b[4;1$y"],
  ["\x1b[1;48;2;1;2;3m\x1bP$qm\x1b\\", "\x1bP1$r0;1;48;2;1;2;3m\x1b\\"],
  ["\x1b[2;4r\x1bP$qr\x1b\\", "\x1bP1$r2;4r\x1b\\"],
  ["\x1bP$qz\x1b\\", "\x1bP0$r\x1b\\"],
  ["\x1bP+q544e\x1b\\", "\x1bP0+r\x1b\\"],
  ["\x1b[>q", "\x1bP>|dure\x1b\\"],
  ["\x1b[>5u\x1b[?u", "\x1b[?5u"],
  ["\x1b[>4;2m\x1b[?4m", "\x1b[>4;2m"],
  ["\x1b]11;?\x07", "\x1b]11;rgb:0c0c/0c0c/0c0c\x1b\\"],
  ["\x1b]10;#AB12cd\x07\x1b]10;?\x1b\\", "\x1b]10;rgb:abab/1212/cdcd\x1b\\"],
  ["\x1b]4;67;?\x07", "\x1b]4;67;rgb:5f5f/8787/afaf\x1b\\"],
  ["\x1b[18t", "\x1b[8;5;20t"],
  ["\x1b[14t", "\x1b[4;100;200t"],
  ["\x1b[16t", "\x1b[6;20;10t"],
];

Deno.test("each query gets one answer, even byte by byte, which is a reply of its own kind", () => {
  for (const [output, answer] of ANSWERS) {
    using screen = screenWith("");
    for (const character of output) screen.write(character);
    assertEquals(screen.queries.map((query) => query.answer), [answer]);
    assertEquals(replyKind(answer), screen.queries[0].kind);
  }
});

Deno.test("only the queries that every terminal answers are universal", () => {
  using screen = screenWith(ANSWERS.map(([output]) => output).join(""));
  const kinds = screen.queries.filter((query) => query.universal).map((query) => query.kind);
  assertEquals(new Set(kinds), new Set(["primary-attributes", "status", "cursor-position"]));
});

Deno.test("one command that asks for two colours is two queries", () => {
  using screen = screenWith("\x1b]4;1;?;2;?\x07\x1b]10;?;?\x07");
  assertEquals(screen.queries.map((query) => query.kind), [
    "color 4;1",
    "color 4;2",
    "color 10",
    "color 11",
  ]);
});

Deno.test("the model leaves a read of the clipboard unanswered", () => {
  using screen = screenWith("\x1b]52;c;?\x07");
  assertEquals(screen.queries, [{ kind: "clipboard", answer: undefined, universal: false }]);
  assertEquals(replyKind("\x1b]52;c;aGk=\x07"), "clipboard");
});

Deno.test("replyKind() knows other terminals' forms of a reply", () => {
  assertEquals(["\x1b[?1;2c", "\x1b[?3;4R", "\x1b]11;rgb:00/00/00\x07"].map(replyKind), [
    "primary-attributes",
    "extended-cursor-position",
    "color 11",
  ]);
});

Deno.test("replyKind() takes no key, mouse report, focus report or size notice for a reply", () => {
  const input = ["c", "\x1b", "\x1bP", "\x1b]", "\x1b[A", "\x1bOR", "\x1b[13;2u", "\x1b[27;5;92~"]
    .concat("\x1b[<0;3;4M", "\x1b[<0;3;4m", "\x1b[I", "\x1b[65;30;97;1;0;1_", "\x1b[48;24;80;0;0t");
  assertEquals(input.filter(replyKind), []);
});
