/** What the adapter and its binding promise on every platform. Each platform's folder runs it. */
import {
  assert,
  assertEquals,
  assertFalse,
  assertMatch,
  assertNotEquals,
  assertThrows,
} from "@std/assert";
import { createAdapter, platformBinding } from "../../cli/api/adapter.ts";
import { DureError } from "../../src/support/errors.ts";
import { runConfig } from "../../src/termverify/adapter/defaults.ts";
import { replay } from "../../src/termverify/adapter/replay.ts";
import { runScript } from "../../src/termverify/adapter/script.ts";
import { parseTranscript } from "../../src/termverify/transcript/codec.ts";
import { DENO_RUN } from "./dure.ts";

/** Only a hang reaches this, however busy the machine is. */
export const PATIENCE_MS = 30_000;

const SUBJECTS = `${import.meta.dirname}/../../fixtures/subjects`;

export function subjectPath(name) {
  return Deno.realPathSync(`${SUBJECTS}/${name}`);
}

export function denoSubject(name, ...args) {
  return [...DENO_RUN, "-A", subjectPath(name), ...args];
}

/** An adapter on this platform's terminal. The default subject is the echoing one. */
export function realAdapter(options = {}) {
  const command = denoSubject("echo.mjs");
  return createAdapter({ command, deadlineMs: PATIENCE_MS, root: SUBJECTS, ...options });
}

/** Fails with the run's own account of why, unless the step ended ready. */
export async function ready(step) {
  const { ready, outcome } = await step;
  assert(ready, JSON.stringify(outcome));
}

/** What the echoing subject answers to an input. */
export async function replyTo(app, input) {
  await ready(app.send(input));
  return app.screen.text().split("\n").at(-2);
}

/**
 * @param platform.test Declares a test that runs on that platform only.
 * @param platform.forcedExit How an app that dure ended is reported.
 * @param platform.isRunning Whether a process runs. Where ending one takes time, it waits `waitMs`.
 */
export function adapterContract({ test, forcedExit, isRunning }) {
  test("text and keys reach the app as they were sent", async () => {
    await using app = realAdapter();
    await ready(app.start());

    assertEquals(await replyTo(app, { text: "é世😀" }), 'got "é世😀"');
    assertEquals(await replyTo(app, { key: "Control+c" }), 'got "\\u0003"');
    assertEquals(await replyTo(app, { key: "ArrowUp" }), 'got "\\u001b[A"');
    assertEquals(await replyTo(app, { key: "Alt+x" }), 'got "\\u001bx"');
    assertEquals(await replyTo(app, { key: "Escape" }), 'got "\\u001b"');
  });

  test("the app's exit finishes the run", async () => {
    await using app = realAdapter();
    await ready(app.start());

    const { outcome } = await app.send({ text: "!exit 7" });

    assertEquals(outcome, { kind: "run.finished", payload: { exit: { kind: "code", value: 7 } } });
    assertEquals(parseTranscript(app.serialize()).at(-2).payload.process.state, "exited");
  });

  test("the app gets its constraints, the caller's variables, its root and each size", async () => {
    await using app = realAdapter({ variables: { GREETING: "héllo" } });
    await ready(app.start({ config: runConfig({ columns: 200, rows: 30 }, { seed: "42" }) }));

    assertEquals(app.screen.lines()[0], "started 200x30");
    assertEquals(await replyTo(app, { text: "!env TERMVERIFY_SEED" }), "TERMVERIFY_SEED=42");
    assertEquals(await replyTo(app, { text: "!env GREETING" }), "GREETING=héllo");
    assertNotEquals(await replyTo(app, { text: "!env PATH" }), "PATH=undefined");
    assertEquals(await replyTo(app, { text: "!cwd" }), subjectPath("."));
    assertEquals(await replyTo(app, { resize: { columns: 80, rows: 24 } }), "resized 80x24");
  });

  test("a marker may be wider than the screen, even on its last row", async () => {
    await using app = realAdapter({ record: false });
    await ready(app.start({ config: runConfig({ columns: 10, rows: 4 }) }));

    for (const text of "abc") await ready(app.send({ text }));

    assertEquals(app.screen.lines(), ['got "c"', "<<termveri", "fy.ready:3", ">>"]);
  });

  test("a marker in the window title does not end an epoch", async () => {
    await using app = realAdapter();
    await ready(app.start());

    await ready(
      app.send({ text: `!print ${JSON.stringify("\x1b]0;<<termverify.ready:x>>\x07")}` }),
    );

    // Had it counted, the app's own marker would be left over and end this epoch early.
    assertEquals(await replyTo(app, { text: "next" }), 'got "next"');
  });

  test("an app may use bracketed paste, the mouse and cursor shapes", async () => {
    await using app = realAdapter();
    await ready(app.start());

    const modes = "\x1b[?2004h\x1b[?1002h\x1b[?1006h\x1b[5 qmodes set";
    assertEquals(await replyTo(app, { text: `!print ${JSON.stringify(modes)}` }), "modes set");

    assertEquals(await replyTo(app, { paste: "hi" }), 'got "\\u001b[200~hi\\u001b[201~"');
  });

  test("half a megabyte of output fits in one epoch", async () => {
    await using app = realAdapter();
    await ready(app.start());

    assertEquals(await replyTo(app, { text: "!flood 6250" }), "flooded");
  });

  test("an unmodified app is driven by wait conditions", async () => {
    await using app = realAdapter({ command: denoSubject("greeter.mjs"), mode: "unmodified" });
    await ready(app.start({ until: { text: "Name:" } }));

    await ready(app.send({ text: "Ada" }, (screen) => screen.text() === "Name: Ada"));
    await ready(app.send({ key: "Enter" }, { regex: "^Hello, A.a$" }));
    if (!app.outcome) await ready(app.waitFor({ exit: true }));

    assertEquals(app.outcome.payload.exit, { kind: "code", value: 0 });
    assertEquals(app.screen.text(), "Name: Ada\nHello, Ada");
  });

  test("a stop ends the app and a descendant that has detached itself", async () => {
    await using app = realAdapter();
    await ready(app.start());
    const pid = Number(await replyTo(app, { text: "!detach" }));
    assert(isRunning(pid));

    const { outcome } = await app.stop();

    assertEquals(outcome.payload.exit, forcedExit);
    assertFalse(isRunning(pid, { waitMs: PATIENCE_MS }));
  });

  test("an app that never becomes ready is ended at the deadline", async () => {
    await using app = realAdapter({ command: denoSubject("greeter.mjs"), deadlineMs: 300 });

    const { error } = (await app.start()).outcome.payload;

    assertEquals([error.code, error.details["abort-deadline-ms"]], ["adapter-start-failed", 300]);
    assertEquals(parseTranscript(app.serialize()).at(-1).kind, "run.failed");
  });

  test("a program that does not exist fails the start, by name", async () => {
    await using app = realAdapter({ command: ["no-such-program"] });

    const { error } = (await app.start()).outcome.payload;

    assertEquals(error.details.during, "spawn");
    assertMatch(error.message, /no-such-program/);
  });

  test("a recorded run replays with the same frames", async () => {
    const source = realAdapter();
    const inputs = [{ text: "one" }, { key: "F5" }, { stop: true }];
    await runScript(source, {}, inputs);

    const { verdict } = await replay(source.serialize(), realAdapter(), { frames: true });

    assertEquals(verdict.divergences, []);
  });

  test("closing a terminal ends a pending read, and a write that the app never takes", async () => {
    const size = { columns: 80, rows: 24 };
    const terminal = platformBinding().spawn({ command: denoSubject("deaf.mjs"), size });
    const reading = (async () => {
      while (await terminal.read());
    })();
    const writing = terminal.write(new Uint8Array(64 * 1024 * 1024).fill(0x0d));
    const refused = writing.then(() => false, () => true);

    await terminal.close();
    await terminal.close();

    await reading;
    assert(await refused);
  });

  test("a working directory that does not exist is refused", () => {
    const launch = { command: denoSubject("deaf.mjs"), size: { columns: 80, rows: 24 } };

    assertThrows(
      () => platformBinding().spawn({ ...launch, directory: `${SUBJECTS}/missing` }),
      DureError,
      "missing",
    );
  });
}
