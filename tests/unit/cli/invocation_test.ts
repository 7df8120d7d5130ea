import { assertEquals, assertThrows } from "@std/assert";
import { COMMANDS } from "../../../cli/commands.ts";
import { Invocation } from "../../../cli/invocation.ts";
import { waitOptionsOf } from "../../../cli/until.ts";
import { UsageError } from "../../../src/support/errors.ts";

function read(name, ...args) {
  return new Invocation(COMMANDS.find((command) => command.name === name), args);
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
  assertEquals(read("kill", "7").session, "7");
  assertEquals(read("kill", "--id", "7").session, "7");
  assertEquals(read("resume").session, undefined);
  const send = read("send", "--id=build", "make");
  assertEquals([send.session, send.operands], ["build", ["make"]]);
});

Deno.test("text stays text, however much it looks like something else", () => {
  for (const text of ["true", "007", "1e3", "-", "-5", "a=b", ""]) {
    assertEquals(read("send", "1", "--paste", text).operands, [text]);
  }
  assertEquals(read("send", "1", "--", "--force").operands, ["--force"]);
  assertEquals(read("wait", "1", "--until", "-->").text("until"), "-->");
  assertEquals(read("wait", "1", "--until=a=b\nc").text("until"), "a=b\nc");
});

Deno.test("keys keep their order", () => {
  assertEquals(read("send", "1", "--key", "up", "--key=up", "--key", "Enter").all("key"), [
    "up",
    "up",
    "Enter",
  ]);
});

Deno.test("a slip in a command line is named, with its remedy", () => {
  refuses(["run", "--detatch", "x"], "Did you mean --detach?");
  refuses(["list", "-json"], "Did you mean --json?");
  refuses(["send", "1", "-rf"], "put -- before it");
  refuses(["run", "-d", "x"], "Did you mean --detach?");
  refuses(["kill", "--all"], "See: dure kill --help");
  refuses(["send", "1", "ls", "Enter"], "in quotes, and each key after --key");
  refuses(["list", "--constructor"], "has no option --constructor");
  refuses(["run"], "COMMAND is missing");
  refuses(["run", "--", ""], "COMMAND is missing");
  refuses(["kill"], "SESSION is missing");
  refuses(["kill", "1", "2"], 'Unexpected argument "2"');
  refuses(["kill", "--id", "1", "2"], 'Unexpected argument "2"');
  refuses(["verify"], "PATH is missing");
  refuses(["list", "--json=yes"], "--json takes no value");
  refuses(["wait", "1", "--until"], "--until needs a value");
  refuses(["wait", "1", "--until", "a", "--until", "b"], "--until is given twice");
  refuses(["wait", "1", "--until", "a", "--until-exit"], "one of --until and --until-exit");
  refuses(["peek", "1", "--format", "png"], 'takes text, ansi, json, svg, not "png"');
  refuses(["send", "1", "x", "--print"], "--print needs something to wait for");
});

Deno.test("a time is a plain number of seconds", () => {
  const options = waitOptionsOf(read("wait", "1", "--until-idle", ".25", "--timeout", "90"));
  assertEquals(options, { until: { idleMs: 250 }, timeoutMs: 90_000, screen: false });

  for (const time of ["", "-1", "5s", "1,5", "0x10", "Infinity", "1e99"]) {
    refuses(["wait", "1", "--until-exit", "--timeout", time], "--timeout takes a number");
  }
});

Deno.test("--help needs no operands", () => {
  assertEquals(read("send", "-h").has("help"), true);
});
