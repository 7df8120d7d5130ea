import { assertEquals, assertStringIncludes } from "@std/assert";
import { MODES } from "../../../src/screen/mode_table.ts";
import { ModeTracker } from "../../../src/screen/mode_tracker.ts";
import { replyKind } from "../../../src/screen/query.ts";
import { TERMINAL_QUERIES } from "../../../src/screen/terminal_queries.ts";
import { decode, screenWith } from "./support.ts";

const ALL_QUERIES = [...TERMINAL_QUERIES.values()].join("");

const osc = (body) => `\x1b]${body}\x1b\\`;

/** What a resume repeats of some output, and what leaving sends after it. */
function fateOf(output) {
  using screen = screenWith(output);
  const tracker = new ModeTracker();
  tracker.observe(output);
  return { restored: decode(screen.restore()), undone: tracker.leave() };
}

function answersTo(screen, queries) {
  screen.queries.length = 0;
  screen.write(queries);
  return screen.queries.map(({ answer }) => answer);
}

Deno.test("every mode of the table is restored and undone", () => {
  for (const [mode, { initial }] of Object.entries(MODES)) {
    const [change, back] = [...initial ? "lh" : "hl"].map((final) => `\x1b[${mode}${final}`);
    const { restored, undone } = fateOf(change);
    assertStringIncludes(restored, mode === "?66" ? "\x1b=" : change);
    assertStringIncludes(undone, { "?66": "\x1b>", "?6": "\x1b[!p" }[mode] ?? back);
  }
});

Deno.test("what an app reports to its terminal is restored and undone", () => {
  const undoing = {
    "7;file://pc/C:/work": osc("7;"),
    "9;9;C:\\work": osc("9;9;"),
    "633;P;Cwd=C:/work": osc("633;P;Cwd="),
    "1337;CurrentDir=/work": osc("1337;CurrentDir="),
    "9;4;1;40": osc("9;4;0;0"),
    "22;wait": osc("22;text") + osc("22;"),
    "22;>wait": osc("22;<"),
    "7501;state=working:app=make": osc("7501;state=clear"),
    "133;A": osc("133;C"),
    "133;D;0": "",
  };
  for (const [body, undone] of Object.entries(undoing)) {
    const fate = fateOf(osc(body));
    assertEquals([fate.restored.replace("\x1b[1;1H", ""), fate.undone], [osc(body), undone]);
  }
  assertEquals(fateOf(osc("21;cursor=red;1=#123;1")), {
    restored: osc("12;red"),
    undone: osc("112"),
  });
});

Deno.test("an event, or state that the app has put back, is neither repeated nor undone", () => {
  const events = ["9;done", "9;1;100", "99;;hi", "777;notify;a;b", "52;c;aGk=", "1337;File=:AA=="]
    .concat("633;E;ls", "66;s=2;big", "5522;type=read", "9001;CmdNotFound;x").map(osc);
  const tidy = [osc("9;4;1;40") + osc("9;4;0"), "\x1b[?1000s\x1b[?1000h\x1b[?1000r"];
  for (const output of [...events, ...tidy]) {
    assertEquals(fateOf(output), { restored: "", undone: "" });
  }
});

Deno.test("the directory is the last that was reported, in any form", () => {
  const directories = {
    "7;file:///C:/a%20b/%C3%A9%/#1": { path: "C:/a b/é%/#1" },
    "7;file://pc/home/me": { path: "/home/me", host: "pc" },
    '9;9;"C:\\a;b"': { path: "C:\\a;b" },
    "633;P;Cwd=C:\\x5ca\\\\b\\x3b": { path: "C:\\a\\b;" },
  };
  using screen = screenWith("");
  for (const [body, directory] of Object.entries(directories)) {
    screen.write(osc(body));
    assertEquals(screen.directory, directory);
  }
});

Deno.test("progress keeps its figure through an error, and passes over a bad report", () => {
  using screen = screenWith(["9;4;1;40", "9;4;2", "9;4;7;1", "9;4;1;x"].map(osc).join(""));
  assertEquals(screen.progress, { state: "error", percent: 40 });
});

Deno.test("status records are replaced, cleared by path, and ended by a prompt", () => {
  const report = (...bodies) => screen.write(bodies.map((body) => osc(`7501;${body}`)).join(""));
  const states = () => screen.programStatus.map(({ id, state }) => `${id}:${state}`);
  using screen = screenWith("");
  report("state=idle", "state=blocked:kind=auth:msg=w6k=:new=1", "state=done:progress=101", "?");
  assertEquals(screen.programStatus, [{ id: "", state: "blocked", kind: "auth", message: "é" }]);
  report("id=a/b:state=done", "id=ab:state=error", "id=a:state=clear");
  assertEquals(states(), [":blocked", "ab:error"]);
  screen.write(osc("133;A"));
  assertEquals(states(), ["ab:error"]);
  screen.write("\x1bc");
  assertEquals(states(), []);
});

Deno.test("bells and notifications are told, and progress and directories are not", () => {
  using screen = screenWith("");
  const told = [];
  using _ = screen.onNotice(({ title, body }) => told.push(`${title}|${body}`));
  const bodies = ["9;3 tests failed", "9;4;1;5", "9;9;C:\\", "777;notify;a;b;c", "99;i=1:p=?;"]
    .concat("99;i=1:d=0;Build", "99;i=1:p=body:e=1;w6k=");
  screen.write(`\x07\x1b]2;title\x07${bodies.map(osc).join("")}`);
  assertEquals(told, ["|", "|3 tests failed", "a|b;c", "Build|é"]);
});

Deno.test("a change of terminal gives the app the reports that it subscribed to", () => {
  using screen = screenWith("");
  const reports = () => ["gone", "attached", "resized"].map((change) => screen.reportsOf(change));
  assertEquals(reports(), ["", "", ""]);
  screen.write("\x1b[?1004;2031;2048h");
  screen.setTerminal(["\x1b[?997;2n", "\x1b[6;16;8t"]);
  const size = "\x1b[48;5;20;80;160t";
  assertEquals(reports(), ["\x1b[O", `\x1b[I\x1b[?997;2n${size}`, size]);
});

Deno.test("subscribing to sizes gets the first, if the last terminal had such reports", () => {
  using screen = screenWith("");
  assertEquals(answersTo(screen, "\x1b[?2048h"), []);
  screen.setTerminal(["\x1b[?2048;2$y"]);
  assertEquals(answersTo(screen, "\x1b[?2048h"), ["\x1b[48;5;20;100;200t"]);
});

Deno.test("the model answers as the last terminal did", () => {
  const replies = [osc("11;rgb:ffff/ffff/eeee"), "\x1b[?2048;2$y", "\x1b[?2026;0$y", "\x1b[6;16;8t"]
    .concat("\x1bP>|Other 1.0\x1b\\", "\x1b[?62;4c");
  const queries = `${osc("11;?")}\x1b[?2048$p\x1b[?2026$p\x1b[16t\x1b[>q\x1b[c`;
  using screen = screenWith("");
  const own = answersTo(screen, queries);
  screen.setTerminal(replies);
  assertEquals(answersTo(screen, queries), replies);
  // It has a light background, but neither scheme reports nor kitty's keyboard protocol.
  assertEquals(answersTo(screen, "\x1b[?996n\x1b[?u"), ["\x1b[?997;2n", undefined]);
  screen.setTerminal([]);
  assertEquals(answersTo(screen, queries), own);
});

Deno.test("a later reply is learnt, unless it only repeats a colour that the app set", () => {
  using screen = screenWith(osc("10;#123456"));
  for (const slot of [10, 11]) screen.learnReply(osc(`${slot};rgb:1212/3434/5656`));
  assertEquals(answersTo(screen, osc("110") + osc("10;?;?")), [
    osc("10;rgb:cccc/cccc/cccc"),
    osc("11;rgb:1212/3434/5656"),
  ]);
});

Deno.test("the queries for a terminal show nothing, change nothing and end with DA1", () => {
  using terminal = screenWith(ALL_QUERIES);
  using screen = screenWith("");
  const replies = terminal.queries.map(({ answer }) => answer);
  assertEquals([decode(terminal.restore()), terminal.queries.at(-1).universal], ["", true]);
  screen.setTerminal(replies);
  assertEquals(answersTo(screen, ALL_QUERIES), replies);
  assertEquals(replies.map(replyKind), [...TERMINAL_QUERIES.keys()]);
});
