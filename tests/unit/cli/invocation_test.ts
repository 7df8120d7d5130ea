import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { inputsOf } from "../../../cli/commands/send.ts";
import { commandNamed } from "../../../cli/commands.ts";
import { Invocation } from "../../../cli/invocation.ts";
import { adviceForWord } from "../../../cli/other_words.ts";
import { waitOptionsOf } from "../../../cli/until.ts";
import { UsageError } from "../../../src/support/errors.ts";

function read(name, ...args) {
  return new Invocation(commandNamed(name), args);
}

function refuses(line, words) {
  assertThrows(() => waitOptionsOf(read(...line)), UsageError, words);
}

Deno.test("flags after the program's name belong to the program", () => {
  const invocation = read("run", "--name", "a", "node", "--name", "b", "--", "--help");

  assertEquals(invocation.text("name"), "a");
  assertEquals(invocation.has("help"), false);
  assertEquals(invocation.program, ["node", "--name", "b", "--", "--help"]);
});

Deno.test("a program may follow --, whatever its name", () => {
  assertEquals(read("run", "--detach", "--", "--odd", "x").program, ["--odd", "x"]);
  const replay = read("replay", "run.jsonl", "--frames", "--", "app", "-v");
  assertEquals([replay.operands, replay.program], [["run.jsonl"], ["app", "-v"]]);
});

Deno.test("a session comes as the first operand or as --id", () => {
  assertEquals(read("kill", "7").sessions, ["7"]);
  assertEquals(read("kill", "--id", "7").sessions, ["7"]);
  assertEquals(read("resume").sessions, []);
  const send = read("send", "--id=build", "make");
  assertEquals([send.sessions, send.operands], [["build"], ["make"]]);
  assertEquals(read("wait", "a", "--id", "b", "2").sessions, ["b", "a", "2"]);
});

Deno.test("text stays text, however much it looks like something else", () => {
  for (const text of ["true", "007", "1e3", "-", "-5", "a=b", ""]) {
    assertEquals(read("send", "1", "--paste", text).operands, [text]);
  }
  assertEquals(read("send", "1", "--", "--force").operands, ["--force"]);
  assertEquals(read("wait", "1", "--until", "-->").text("until"), "-->");
  assertEquals(read("wait", "1", "--until=a=b\nc").text("until"), "a=b\nc");
});

Deno.test("texts and keys keep their order", () => {
  assertEquals(
    inputsOf(read("send", "1", "--key", "esc", ":wq", "--enter", "--key=up", "--", "-")),
    [
      { key: ["Escape"] },
      { text: ":wq" },
      { key: "Enter" },
      { key: ["ArrowUp"] },
      { text: "-" },
    ],
  );
});

Deno.test("texts that would run together are refused", () => {
  const send = () => inputsOf(read("send", "1", "ls", "Enter"));
  assertThrows(send, UsageError, "in quotes, and each key after --key");
});

Deno.test("conditions keep their order, and may repeat", () => {
  const line = ["1", "--until-exit", "--until", "a", "--until-idle", "2s", "--until", "b"];
  assertEquals(waitOptionsOf(read("wait", ...line)).until, [
    { exit: true },
    { text: "a" },
    { idleMs: 2000 },
    { text: "b" },
  ]);
});

Deno.test("a slip in a command line is named, with its remedy", () => {
  refuses(["run", "--detatch", "x"], "Did you mean --detach?");
  refuses(["list", "-json"], "Did you mean --json?");
  refuses(["send", "1", "-rf"], "put -- before it");
  refuses(["run", "-n", "x"], "Did you mean --name?");
  refuses(["kill", "--force"], "See: dure kill --help");
  refuses(["kill", "1", "--all"], "Give SESSION or --all, but only one");
  refuses(["kill", "--all", "--exited"], "Give --exited or --all, but only one");
  refuses(["restart"], "dure restart SESSION | --all");
  refuses(["attach"], 'use "dure resume"');
  refuses(["attach", "a", "--", ""], "COMMAND is missing");
  refuses(["list", "--constructor"], "has no option --constructor");
  refuses(["run"], "COMMAND is missing");
  refuses(["run", "--", ""], "COMMAND is missing");
  refuses(["kill"], "SESSION is missing");
  refuses(["peek", "1", "2"], 'Unexpected argument "2"');
  refuses(["peek", "--id", "1", "2"], 'Unexpected argument "2"');
  refuses(["verify"], "PATH is missing");
  refuses(["list", "--json=yes"], "--json takes no value");
  refuses(["wait", "1", "--until"], "--until needs a value");
  refuses(["wait", "1", "--timeout", "1", "--timeout", "2"], "--timeout is given twice");
  refuses(["wait", "1", "--until", " "], "--until must not be blank");
  refuses(["send", "1", "x", "--settle", "1"], "--settle needs something to wait for");
  refuses(["peek", "1", "--format", "png"], 'takes text, ansi, json, svg, not "png"');
  refuses(["send", "1", "x", "--print"], "--print needs something to wait for");
});

Deno.test("a time is a number of seconds, or has a unit", () => {
  const times = { ".25": 250, "90": 90_000, "500ms": 500, "1.001S": 1001, "5m": 3e5, "1 h": 36e5 };
  for (const [time, ms] of Object.entries(times)) {
    assertEquals(waitOptionsOf(read("wait", "1", "--until-exit", "--timeout", time)).timeoutMs, ms);
  }
  for (const time of ["", "-1", "5x", "s", "1,5", "0x10", "Infinity", "1e99", "9000h"]) {
    refuses(["wait", "1", "--until-exit", "--timeout", time], "--timeout takes a time");
  }
});

Deno.test("tmux's words are accepted, or answered with dure's", () => {
  const made = read("new-session", "-ds", "web", "-c", "dir", "app", "-d");
  assertEquals([made.has("detach"), made.text("name"), made.text("cwd")], [true, "web", "dir"]);
  assertEquals(made.program, ["app", "-d"]);
  assertEquals(read("kill-session", "-t", "web").sessions, ["web"]);
  refuses(["new", "-s", "web"], '"dure shell"');
  refuses(["new", "-As", "web"], '"dure attach NAME"');
  refuses(["attach", "-r", "-t", "web"], '"dure watch"');
  refuses(["kill-session", "-a"], "spares none");
  assertEquals(adviceForWord("capture-pane"), 'Did you mean "dure peek"?');
  assertStringIncludes(adviceForWord("split-window"), "no windows or panes");
  assertEquals(adviceForWord("constructor"), undefined);
});

Deno.test("attach takes a name, its own options, and then a program", () => {
  const partsOf = (...args) => {
    const invocation = read("attach", ...args);
    return [invocation.sessions, invocation.has("yes"), invocation.program];
  };
  assertEquals(partsOf("main"), [["main"], false, []]);
  assertEquals(partsOf("main", "--yes", "app", "-y"), [["main"], true, ["app", "-y"]]);
  assertEquals(partsOf("-t", "main", "app", "-y"), [["main"], false, ["app", "-y"]]);
  assertEquals(partsOf("main", "--", "--yes"), [["main"], false, ["--yes"]]);
});

Deno.test("--help needs no operands", () => {
  assertEquals(read("send", "-h").has("help"), true);
});
