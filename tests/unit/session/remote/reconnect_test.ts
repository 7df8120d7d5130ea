import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { Screen } from "../../../../src/screen/screen.ts";
import { LAST_WORDS_MS } from "../../../../src/session/remote/far_end.ts";
import { MAX_BACKLOG_BYTES } from "../../../../src/session/remote/far_user.ts";
import { TimeoutError } from "../../../../src/support/errors.ts";
import { assertFailed } from "../../../support/memory_sessions.ts";
import { RemoteWorld, UNREACHABLE } from "../../../support/memory_ssh.ts";

const APP_OUTPUT = "one\r\ntwo\x1b[?1003;1006;2004h\x1b[>1u\x1b[31m\x1b[1";

/** A command that the test plays, through `user` and `finish`. */
async function begin(options) {
  const world = new RemoteWorld();
  const { promise, resolve: finish } = Promise.withResolvers();
  let user;
  const run = world.host((given) => (user = given, promise), options);
  await world.clock.advance(0);
  return { world, run, user, finish, advance: (ms) => world.clock.advance(ms) };
}

/** The same for one that has the terminal, and keeps what it reads in `typed`. */
async function beginOnTerminal(output = APP_OUTPUT) {
  const scene = await begin();
  scene.raw = scene.user.console.takeOver();
  scene.typed = "";
  (async () => {
    for (let input; (input = await scene.raw.read());) scene.typed += input.text;
  })();
  scene.raw.write(output);
  await scene.advance(0);
  return scene;
}

function frameOf(output) {
  using screen = new Screen({ size: { columns: 80, rows: 24 }, scrollback: 100 });
  screen.write(output);
  return screen.frame({ history: true });
}

async function goOffline({ world, advance }, refusal = UNREACHABLE) {
  world.refusal = refusal;
  world.link.cut();
  await advance(1000);
}

Deno.test("an idle link is kept, and a silent one is replaced within 15 s", async () => {
  const { world, run, user, finish, advance } = await begin();
  await advance(601_000);
  assertEquals(world.logins.length, 1);

  world.link.isSilent = true;
  user.stdout.write("meanwhile");
  finish(3);
  await advance(15_000);

  assertEquals([run.value, run.stdout, run.starts, world.logins.length], [3, "meanwhile", 1, 2]);
});

Deno.test("a machine that wakes from sleep does not wait for its link to prove silent", async () => {
  const { world, run, advance } = await begin();
  run.process.suspend();
  world.link.isSilent = true;
  await advance(3_600_000);

  run.process.wake();
  await advance(500);

  assertStringIncludes(run.warnings.at(-1), "is back");
});

Deno.test("the pause between tries doubles up to 10 s, and ssh's words are shown once", async () => {
  const scene = await begin();
  const { world, run, advance } = scene;
  const times = [];
  await goOffline(scene, (login) => (times.push(world.clock.now()), login.fail(UNREACHABLE)));
  await advance(40_000);

  const pauses = times.map((time, index) => time - (times[index - 1] ?? 0));
  assertEquals(pauses, [250, 500, 1000, 2000, 4000, 8000, 10_000, 10_000]);
  assertEquals(run.sshLines, [UNREACHABLE.stderr.trim()]);
});

Deno.test("only the network's failures are tried again", async () => {
  const closed = "Connection closed by 192.0.2.1 port 22\n";
  for (
    const stderr of [
      `me@box: Permission denied (password).\n${closed}`,
      "Received disconnect from 192.0.2.1 port 22:2: Too many authentication failures\n",
      `Host key verification failed.\n${closed}`,
      "something new\n",
    ]
  ) {
    const scene = await beginOnTerminal();
    await goOffline(scene, { status: 255, stderr });
    await scene.advance(60_000);

    assertFailed(scene.run, "box");
    assertEquals(scene.world.logins.length, 2);
    assertStringIncludes(scene.run.warnings.join(), "may still be running");
  }
});

Deno.test("the notice has a screen and plain keys of its own, and leaves no trace", async () => {
  const scene = await beginOnTerminal();
  const { world, run: { console }, raw, advance } = scene;
  await goOffline(scene);

  assertStringIncludes(console.lines({ history: false }).join(), "Reconnecting");
  assertEquals(frameOf(console.written).modes, { ...frameOf("").modes, alternateScreen: true });
  assert(!console.isTaken, "ssh must be able to ask for a password");
  raw.write("mthree");
  world.refusal = undefined;
  await advance(2000);

  assertEquals(frameOf(console.written), frameOf(`${APP_OUTPUT}mthree`));
});

Deno.test("keys that miss their link are never delivered", async () => {
  const scene = await beginOnTerminal();
  const { world, run: { console }, advance } = scene;
  const first = world.link;
  console.type("a");
  await advance(0);

  first.isSilent = true;
  world.refusal = UNREACHABLE;
  console.type("stuck in the network");
  await advance(15_000);
  console.type("typed at the notice");
  first.revive();
  world.refusal = undefined;
  await advance(10_000);
  console.type("b");
  await advance(0);

  assertEquals(scene.typed, "ab");
});

Deno.test("the rest of a paste that was cut does not arrive as typing", async () => {
  const scene = await beginOnTerminal();
  const piece = "x".repeat(500);
  for (let count = 0; count < 10; count++) {
    scene.run.console.type(piece);
    await scene.advance(200);
    if (count === 1) scene.world.link.cut();
  }
  await scene.advance(1000);
  scene.run.console.type("!");
  await scene.advance(0);

  assertEquals(scene.typed, `${piece}${piece}!`);
});

Deno.test("giving up at the notice leaves the terminal usable, with the screen as it was", async () => {
  for (const output of [APP_OUTPUT, `one\r\ntwo\x1b[?1049h${APP_OUTPUT}`]) {
    const scene = await beginOnTerminal(output);
    const { run } = scene;
    await goOffline(scene);

    run.interrupt();
    await scene.advance(0);

    assertFailed(run, "interrupted", Error);
    assertEquals(frameOf(`${run.console.written}$`), frameOf("one\r\ntwo\r\n$"));
    assertEquals(run.console.isTaken, false);
  }
});

Deno.test("an interrupt stops the far end, also if it has ended ssh first", async () => {
  for (const endsSsh of ["never", "before", "after"]) {
    const { world, run, advance } = await begin();
    world.line.delayMs = 50;
    if (endsSsh === "before") world.link.cut();
    await advance(10);
    run.interrupt();
    if (endsSsh === "after") world.link.cut();
    await advance(3000);

    assertFailed(run, "interrupted", Error);
    assertEquals([world.runningFarEnds, run.warnings], [0, []]);
  }
});

Deno.test("a stream that is garbled, or output that cannot be written, stops both ends", async () => {
  const faults = {
    "not dure's protocol": ({ world }) => world.link.connection.write("a late word of a profile"),
    "disk is full": ({ user, finish }) => (user.stdout.write("lost"), finish(0)),
  };
  for (const [text, fault] of Object.entries(faults)) {
    const scene = await begin({ write: () => Promise.reject(new Error("The disk is full")) });
    scene.world.line.delayMs = 50;
    fault(scene);
    await scene.advance(3000);

    assertFailed(scene.run, text, Error);
    assertEquals(scene.world.runningFarEnds, 0);
  }
});

Deno.test("--reconnect bounds the tries and the far end's wait, and --timeout the tries", async () => {
  for (
    const [options, text, type] of [
      [{ reconnectMs: 30_000 }, "Gave up"],
      [{ reconnectMs: 0 }, "was lost"],
      [{ timeoutMs: 30_000 }, "Timed out", TimeoutError],
    ]
  ) {
    const scene = await begin(options);
    await goOffline(scene);
    await scene.advance(28_000);
    assertEquals(scene.run.isDone, options.reconnectMs === 0);
    await scene.advance(2000);

    assertFailed(scene.run, text, type);
    assertEquals(scene.world.runningFarEnds, Number("timeoutMs" in options));
  }
});

Deno.test("a far end that has gone is never replaced by one that runs the command again", async () => {
  const scene = await beginOnTerminal();
  await goOffline(scene);
  scene.finish(1);
  await scene.advance(LAST_WORDS_MS);
  assertEquals(scene.world.runningFarEnds, 0);

  scene.world.refusal = undefined;
  await scene.advance(10_000);

  assertFailed(scene.run, "ended while there was no link");
  assertEquals([scene.run.starts, scene.world.runningFarEnds], [1, 0]);
});

Deno.test("a slow reader holds the command back and costs no link; a lost link holds it late", async () => {
  const reader = Promise.withResolvers();
  const scene = await begin({ write: () => reader.promise });
  const { stdout } = scene.user;
  const megabyte = "x".repeat(2 ** 20);
  let written = 0;
  (async () => {
    for (;; await stdout.room()) stdout.write(megabyte), written += megabyte.length;
  })();
  await scene.advance(60_000);
  assertEquals([written, scene.world.logins.length], [megabyte.length, 1]);

  await goOffline(scene);

  assertEquals(written, MAX_BACKLOG_BYTES);
});

Deno.test("output counts as delivered only once it has been written, to a reader", async () => {
  for (const isRead of [true, false]) {
    const scene = await begin({ write: () => isRead });
    const { world, user: { stdout } } = scene;
    await goOffline(scene);
    stdout.write("the last screen");
    const delivery = await world.attempt(stdout.delivered(), 5000);
    assertEquals(delivery.isDone, false);

    world.refusal = undefined;
    await scene.advance(10_000);

    assertEquals([delivery.value, stdout.write("more")], [isRead, isRead]);
  }
});

Deno.test("a flood fills the line, yet what follows it arrives within a second", async () => {
  for (const bytesPerMs of [50, 1000]) {
    const { world, run: { console }, raw, advance } = await beginOnTerminal("");
    world.line = { delayMs: 50, bytesPerMs, packetBytes: 8192 };
    let isFlooding = true;
    (async () => {
      for (; isFlooding; await raw.room()) raw.write("x".repeat(8192));
    })();
    await advance(3000);
    assert(console.written.length > 2000 * bytesPerMs, `${console.written.length} bytes came`);

    isFlooding = false;
    raw.write("^C");
    await advance(800);

    assert(console.written.endsWith("^C"));
  }
});

Deno.test("a question is answered with the terminal's keys", async () => {
  for (const [keys, line] of [["yx\x7f\x1b[Aes\r", "yes\n"], ["y\x03", ""]]) {
    const { world, run, user } = await begin();
    const answer = await world.attempt(user.stdin.readLine());
    run.console.type(keys);
    await world.clock.advance(0);

    assertEquals([answer.value, run.console.isTaken], [line, false]);
  }
});
