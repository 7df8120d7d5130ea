import { assert, assertEquals, assertFalse, assertThrows } from "@std/assert";
import { PosixPtyBinding } from "../../ffi/linux/pseudoconsole.ts";
import { DureError, UsageError } from "../../src/support/errors.ts";
import { isRunning, linuxTest } from "../support/linux.ts";

const BINDING = import.meta.resolve("../../ffi/linux/pseudoconsole.ts");
const size = { columns: 80, rows: 24 };

function spawn(launch) {
  const terminal = new PosixPtyBinding().spawn({ size, ...launch });
  return Object.assign(terminal, { [Symbol.asyncDispose]: () => terminal.close() });
}

function shell(script, launch) {
  return spawn({ command: ["sh", "-c", script], ...launch });
}

/** The output up to a match of `pattern`, or else to its end. */
async function readText(terminal, pattern) {
  const decoder = new TextDecoder();
  let text = "";
  for (let bytes; !pattern?.test(text) && (bytes = await terminal.read());) {
    text += decoder.decode(bytes, { stream: true });
  }
  return text.replaceAll("\r\n", "\n");
}

async function outputOf(started) {
  await using terminal = started;
  const [text] = await Promise.all([
    readText(terminal),
    terminal.exited.then(() => terminal.hangUp()),
  ]);
  return text;
}

async function pidsFrom(terminal) {
  return (await readText(terminal, /started\r\n/)).match(/\d+/g).map(Number);
}

linuxTest("the app leads a session that the terminal controls", async () => {
  await using terminal = shell("echo started >/dev/tty; exec sleep 600");
  await readText(terminal, /started/);

  await terminal.write(Uint8Array.of(0x03));

  assertEquals(await terminal.exited, { code: 130, signal: "SIGINT" });
});

linuxTest("the app inherits no ignored signal and no descriptor", async () => {
  const status = await outputOf(spawn({ command: ["grep", "^Sig[IB]", "/proc/self/status"] }));
  // The fourth is the folder that ls has open.
  const descriptors = await outputOf(spawn({ command: ["ls", "-1", "/proc/self/fd"] }));

  assertEquals(status.match(/[1-9a-f]\w*$/gm), null);
  assertEquals(descriptors, "0\n1\n2\n3\n");
});

linuxTest("a given environment replaces ours, and its PATH finds the program", async () => {
  const environment = { PATH: "/nowhere:/usr/bin", KEPT: "1", CHANGED: "old" };

  const text = await outputOf(
    spawn({ command: ["env"], environment, variables: { CHANGED: "new" } }),
  );

  assertEquals(text, "PATH=/nowhere:/usr/bin\nKEPT=1\nCHANGED=new\n");
  assertThrows(
    () => spawn({ command: ["env"], variables: { PATH: "/nowhere" } }),
    DureError,
    "PATH",
  );
});

linuxTest("TERM names this terminal unless the caller sets it", async () => {
  assertEquals(await outputOf(shell("echo $TERM")), "xterm-256color\n");
  assertEquals(await outputOf(shell("echo $TERM", { variables: { TERM: "vt100" } })), "vt100\n");
});

linuxTest("a relative program is found from the app's directory", async () => {
  assertEquals(await outputOf(spawn({ command: ["./pwd"], directory: "/usr/bin" })), "/usr/bin\n");
});

linuxTest("what cannot be run is refused with the reason", () => {
  assertThrows(() => spawn({ command: ["/etc/passwd"] }), DureError, "Permission denied");
  assertThrows(() => spawn({ command: ["echo", "a\0b"] }), UsageError, "NUL");
  assertThrows(() => spawn({ command: ["env"], variables: { "A=B": "" } }), UsageError, "A=B");
  assertThrows(() => spawn({ command: [] }), UsageError, "empty");
});

linuxTest("output goes on after the app has closed its streams and opened them again", async () => {
  assertEquals(await outputOf(shell("exec <&- >&- 2>&-; echo back >/dev/tty")), "back\n");
});

linuxTest(
  "overlapping writes larger than the terminal's buffer arrive whole and in order",
  async () => {
    await using terminal = shell("stty raw -echo; echo started; head -c 300000 | tr -s abc");
    await readText(terminal, /started\n/);

    const blocks = [..."abc"].map((letter) => new TextEncoder().encode(letter.repeat(100_000)));
    await Promise.all(blocks.map((block) => terminal.write(block)));

    assertEquals(await outputOf(terminal), "abc");
  },
);

linuxTest("closing ends descendants that left the group, the session or their parent", async () => {
  const terminal = shell(`
    set -m; sleep 600 & echo $!; set +m
    setsid sleep 600 & echo $!
    env -i sh -c 'trap "" HUP TERM; setsid sleep 600 </dev/null >/dev/null 2>&1 & echo $!'
    echo started; wait`);
  await using bystander = shell("sleep 600");
  const pids = await pidsFrom(terminal);
  assertEquals(pids.map(isRunning), [true, true, true]);

  await terminal.close();

  assertEquals(pids.map(isRunning), [false, false, false]);
  assert(isRunning(bystander.pid));
});

linuxTest("a daemon is ended even when the app itself has already exited", async () => {
  await using terminal = shell(
    "trap '' HUP; setsid sleep 600 >/dev/null & echo $! started; exit 4",
  );
  const [daemon] = await pidsFrom(terminal);
  await terminal.exited;
  assert(isRunning(daemon));

  await terminal.hangUp();

  assertFalse(isRunning(daemon));
  assertEquals(await terminal.exited, { code: 4 });
});

linuxTest("threads that start apps at the same time each end their own daemons", async () => {
  const source = `
    import { PosixPtyBinding } from "${BINDING}";
    const command = ["sh", "-c", "trap '' HUP; setsid sleep 600 >/dev/null & echo $!"];
    const daemons = [];
    for (let round = 0; round < 15; round++) {
      const terminal = new PosixPtyBinding().spawn({ command, size: { columns: 9, rows: 9 } });
      await terminal.exited;
      daemons.push(parseInt(new TextDecoder().decode(await terminal.read())));
      await terminal.close();
    }
    postMessage(daemons);
    close();`;
  const url = `data:text/javascript,${encodeURIComponent(source)}`;
  const inThread = () =>
    new Promise((resolve) => new Worker(url, { type: "module" }).onmessage = resolve);

  const daemons = (await Promise.all([1, 2, 3, 4].map(inThread))).flatMap(({ data }) => data);

  assertEquals(daemons.filter((pid) => pid > 0 && !isRunning(pid)).length, 60);
});

linuxTest("with breakaway allowed, a process in a session of its own lives on", async () => {
  const script = "setsid sh -c 'echo $$ started; exec sleep 600' & wait";
  const terminal = shell(script, { allowBreakaway: true });
  const [daemon] = await pidsFrom(terminal);

  await terminal.close();

  assert(isRunning(daemon));
  Deno.kill(daemon, "SIGKILL");
});

linuxTest("a hundred idle terminals hold up neither each other nor file work", async () => {
  await using stack = new AsyncDisposableStack();
  const terminals = Array.from({ length: 100 }, () => stack.use(spawn({ command: ["cat"] })));
  const echoes = terminals.map((terminal) => readText(terminal, /!/));

  await Deno.stat("/");
  for (const [index, terminal] of [...terminals.entries()].reverse()) {
    await terminal.write(new TextEncoder().encode(`${index}!`));
    assertEquals(await echoes[index], `${index}!`);
  }
});

/** Runs a script that has `start(...command)` in a process of its own, and gives its status. */
async function statusOf(script, permission) {
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "--no-config", "--no-prompt", permission, "-"],
    env: { AMBIENT: "9" },
    stdin: "piped",
  }).spawn();
  const source = `
    import { PosixPtyBinding } from "${BINDING}";
    const start = (...command) =>
      new PosixPtyBinding().spawn({ command, size: { columns: 9, rows: 9 } });
    ${script}`;
  await ReadableStream.from([source]).pipeThrough(new TextEncoderStream()).pipeTo(child.stdin);
  return (await child.status).code;
}

linuxTest("the binding needs no permission but FFI, and lets its process end", async () => {
  const script = `
    const terminal = start("sh", "-c", "exit $AMBIENT");
    terminal.read();
    Deno.exitCode = (await terminal.exited).code;
    await terminal.close();`;

  assertEquals(await statusOf(script, "--allow-ffi"), 9);
});

linuxTest("neither a closed terminal nor a failed start leaves a descriptor open", async () => {
  // Counted in another process, because test files that run side by side share this one's.
  const script = `
    const count = () => [...Deno.readDirSync("/proc/self/fd")].length;
    await start("cat").close();
    const before = count();
    await start("cat").close();
    await Promise.try(() => start("/etc/passwd")).catch(() => {});
    Deno.exitCode = count() - before;`;

  assertEquals(await statusOf(script, "--allow-all"), 0);
});
