// The corners of ffi/win32 that no command reaches on demand.

import { assertEquals, assertRejects, assertThrows } from "@std/assert";
import { join } from "@std/path";
import { kernel32 } from "../../ffi/win32/api.ts";
import { waitForExit } from "../../ffi/win32/exit_watch.ts";
import { WindowsFolder } from "../../ffi/win32/folder.ts";
import { GENERIC_READ, Handle, openHandle } from "../../ffi/win32/handle.ts";
import { planLaunch } from "../../ffi/win32/launch.ts";
import { windowsProcesses } from "../../ffi/win32/processes.ts";
import { inheritableAttributes } from "../../ffi/win32/security.ts";
import { pipeTransport } from "../../ffi/win32/transport.ts";
import { systemClock, within } from "../../src/ports/clock.ts";
import { DureError } from "../../src/support/errors.ts";
import {
  DEADLINE_MS,
  DENO_RUN,
  fixtureApp,
  realWindowsTest,
  Sandbox,
  SHELL,
  windowsTest,
} from "../support/dure.ts";
import { Stage } from "../support/puppet.ts";
import { temporaryFolder } from "../support/temporary_folder.ts";

const OWN_PIPE = { serverPid: Deno.pid, timeoutMs: DEADLINE_MS };

/** Stands in for a process: it is waited on in the same way, and ends when the test says. */
function event() {
  return new Handle("CreateEventW", kernel32().CreateEventW(null, 1, 0, null));
}

windowsTest("a wait for an exit ends when called off at once, beside another wait", async () => {
  using first = event(), second = event();
  const lasting = waitForExit(first);
  const stop = new AbortController();
  const brief = waitForExit(second, stop.signal);

  stop.abort();

  assertEquals(await within(systemClock, DEADLINE_MS, brief), false);
  kernel32().SetEvent(first.value);
  assertEquals(await lasting, true);
});

windowsTest("more exits can be awaited than Windows waits on at once", async () => {
  using scope = new DisposableStack();
  const events = Array.from({ length: 100 }, () => scope.use(event()));
  const waits = events.map((each) => waitForExit(each));

  for (let i = events.length - 1; i >= 0; i--) {
    kernel32().SetEvent(events[i].value);
    assertEquals(await waits[i], true);
  }
});

windowsTest("writes beyond a pipe's buffer arrive in order, and outlast its closing", async () => {
  await using scope = new AsyncDisposableStack();
  const closing = (each) => scope.adopt(each, () => each.close());
  const listener = closing(pipeTransport.listen("session"));
  const client = closing(await pipeTransport.connect(listener.address, OWN_PIPE));
  const server = closing(await listener.accept());
  const sent = Uint8Array.from({ length: 300_000 }, (_, i) => i % 251);

  const writing = Promise.all(
    [[0, 200_000], [200_000, 200_001], [200_001]].map((ends) => server.write(sent.slice(...ends))),
  ).then(() => server.close());
  const chunks = [];
  for (let chunk; (chunk = await client.read());) chunks.push(chunk);
  await writing;

  assertEquals((await new Blob(chunks).bytes()).toHex(), sent.toHex());
  await assertRejects(() => client.write(sent), DureError);
});

windowsTest("a pipe that another process serves is refused, and a closed one is gone", async () => {
  const listener = pipeTransport.listen("session");
  const { address } = listener;
  assertEquals(pipeTransport.exists(address), true);

  const stranger = { ...OWN_PIPE, serverPid: Deno.pid + 4 };
  await assertRejects(() => pipeTransport.connect(address, stranger), DureError, "belongs to");
  await listener.close();

  assertEquals(pipeTransport.exists(address), false);
  assertEquals(await pipeTransport.connect(address, OWN_PIPE), undefined);
});

windowsTest("a detached process has standard handles, and none of its starter's", async () => {
  await using sandbox = new Sandbox();
  const report = join(sandbox.folder, "handles.json");
  const script = sandbox.write(
    "handles.js",
    `const { GetStdHandle } = Deno.dlopen("kernel32.dll", {
      GetStdHandle: { parameters: ["i32"], result: "u32" },
    }).symbols;
    Deno.writeTextFileSync(Deno.args[0], JSON.stringify([-10, -11, -12].map((n) => GetStdHandle(n))));`,
  );
  const exclusive = { access: GENERIC_READ, share: 0, security: inheritableAttributes() };
  const file = sandbox.write("ours", "");
  using ours = openHandle(file, exclusive);

  using child = windowsProcesses.startDetached([...DENO_RUN, "--allow-all", script, report]);

  ours[Symbol.dispose]();
  // This would fail if the child held a copy.
  using _again = openHandle(file, exclusive);
  assertEquals(await child.exited, 0);
  // Had deno.exe found them missing, it would have opened three different ones.
  assertEquals(new Set(JSON.parse(Deno.readTextFileSync(report))).size, 1);
});

windowsTest("a store may lie deeper than a program's directory can", async () => {
  using root = temporaryFolder();
  const deep = join(root.path, ..."abc".split("").map((letter) => letter.repeat(100)));
  const folder = new WindowsFolder(deep);

  await folder.write("note", "é");

  assertEquals([folder.list(), await folder.read("note")], [["note"], "é"]);
  assertThrows(() => planLaunch({ command: ["cmd"], directory: deep }), DureError, "longer than");
});

realWindowsTest("a record is replaced though it is being read", "POSIX renames", async () => {
  using root = temporaryFolder();
  const folder = new WindowsFolder(root.path);
  await folder.write("record", "old");
  await folder.write("staged", "new");
  using _reader = openHandle(folder.pathOf("record"), { access: GENERIC_READ });

  assertEquals(await folder.rename("staged", "record", { replace: false }), false);
  assertEquals(await folder.rename("staged", "record", { replace: true }), true);

  assertEquals([folder.list(), await folder.read("record")], [["record"], "new"]);
});

windowsTest("a file that is held for a moment is waited for", async () => {
  using root = temporaryFolder();
  const folder = new WindowsFolder(root.path);
  await folder.write("record", "old");
  await folder.write("staged", "new");
  const whileHeld = (attempt) => {
    using _scanner = openHandle(folder.pathOf("record"), { access: GENERIC_READ, share: 0 });
    // Its first try is made, and refused, before this returns.
    return attempt();
  };

  assertEquals(await whileHeld(() => folder.rename("staged", "record", { replace: true })), true);
  assertEquals(await whileHeld(() => folder.read("record")), "new");
  assertEquals(await whileHeld(() => folder.deleteIf("record", (text) => text === "old")), false);
  assertEquals(await whileHeld(() => folder.deleteIf("record", (text) => text === "new")), true);
  assertEquals([folder.list(), await folder.deleteIf("record", () => true)], [[], false]);
});

windowsTest("cmd.exe reads plain lines only while it runs no other program", async () => {
  await using sandbox = new Sandbox();
  const shell = sandbox.terminal(SHELL);
  await shell.waitFor(">");
  assertEquals(shell.readsPlainLines(), true);

  shell.write("cmd /d /k prompt inner$g\r");
  await shell.waitFor("inner>");
  assertEquals(shell.readsPlainLines(), false);
});

windowsTest("a hang-up types nothing, which a read that outlasts the app would echo", async () => {
  await using stage = new Stage();
  const { app, terminal } = stage.bare();
  await app.call("setInput", "cooked");
  const bystander = stage.run(fixtureApp("bystander.ts", String(terminal.pid)));
  await terminal.waitFor("line:");

  app.start("exit", 0);
  await Promise.all([terminal.exit(), bystander]);

  assertEquals(terminal.screen.text(), "line:");
});
