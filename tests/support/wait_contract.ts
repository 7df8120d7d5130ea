// What a wait must do, whoever asks for it. Each case runs through a session and through a scenario.

import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { testLineEditors } from "./line_editor_contract.ts";
import {
  assertMetAfter,
  AT_PROMPT,
  DONE,
  ENTER,
  entering,
  printing,
  PROMPT,
  repeating,
  shell,
} from "./wait_apps.ts";

/**
 * @param run Given an app and steps, each an input or none and a condition or none, it gives how
 * and when the last step ended, the screen then, and the app.
 */
export function testWaits(through, run) {
  const test = (name, fn) => Deno.test(`through ${through}, ${name}`, fn);
  testLineEditors(test, run);

  test("an echo is old however the app alters it", async () => {
    const alterations = {
      "a code page": (text) => text.replace("→", "?"),
      "a completion": (text) => text.replace("\t", "ompleted"),
      "capitals": (text) => text.toUpperCase(),
      "a rewriting": () => "running… DONE",
      "a height above the screen's": (text) => `${"\r\n".repeat(30)}… ${text.slice(-9)}`,
    };
    for (const echo of Object.values(alterations)) {
      for (const steps of entering("→ c\t; sleep 3000; say DONE", DONE)) {
        assertMetAfter(3000, await run(shell({ echo, echoMs: 200 }), [AT_PROMPT, ...steps]));
      }
    }
  });

  test("an echo is old however slowly it comes, and wherever the editor breaks it", async () => {
    for (const keyMs of [30, 700]) {
      const slow = (app, clock) => {
        let [unread, count] = ["", 0];
        app.inputState = () => ({ isLineMode: false, unread: unread.length });
        app.onInput = (text) => unread += text;
        app.print(PROMPT);
        const read = () => {
          const [key] = unread;
          unread = unread.slice(1);
          if (key === "\r") return clock.after(1000, () => app.print("\r\nDONE"));
          if (key) app.print(key.replace("→", "?") + (++count % 7 ? "" : "\\\r\n"));
          clock.after(keyMs, read);
        };
        read();
      };
      for (const steps of entering("ab → c; DONE; DONE", DONE)) {
        const { outcome, screen } = await run(slow, [AT_PROMPT, ...steps]);
        assertEquals([outcome, screen.split("\n").at(-1)], ["met", "DONE"]);
      }
    }
  });

  test("the echo of a shell that is busy or starting is old, also when altered", async () => {
    const echo = (text) => text.replace("→", "?");
    for (const steps of entering("x='→'; sleep 3000; say DONE", DONE)) {
      assertMetAfter(7000, await run(shell({ echo, startMs: 4000 }), steps));
      const busy = [AT_PROMPT, [{ text: "sleep 2000; say DONE; sleep 2000; say DONE\n" }]];
      assertMetAfter(7000, await run(shell({ echo }), [...busy, ...steps]));
    }
  });

  test("of several lines, it is the prompt after the last that counts", async () => {
    for (const readsAhead of [false, true]) {
      for (const steps of entering("say one\nsleep 3000\nsleep 1000", { text: PROMPT })) {
        assertMetAfter(4000, await run(shell({ readsAhead }), [AT_PROMPT, ...steps]));
      }
    }
  });

  test("an app that reads without echo is still heard, even if it starts late", async () => {
    for (const startMs of [0, 3000]) {
      for (const steps of entering("sleep 1000; say DONE", DONE)) {
        const result = await run(shell({ echo: () => "", startMs }), steps);
        assertMetAfter(startMs + 1000, result);
      }
    }
  });

  test("an app that prints what it was sent has answered", async () => {
    const cat = (app) => {
      let line = "";
      app.onInput = (text) => app.print(text === "\r" ? `\r\n${line}\r\n` : line = text);
    };
    for (const steps of entering("hello world", { text: "hello world" })) {
      const { screen } = await run(cat, steps);
      assertEquals(screen, "hello world\nhello world");
    }
  });

  test("a preview under the input is old, and the result in its place is new", async () => {
    const repl = (app, clock) => {
      app.print("> ");
      app.onInput = (text) =>
        text === "\r"
          ? clock.after(3000, () => app.print("\r\n\x1b[33m42\x1b[m\r\n> "))
          : app.print(`${text}\r\n\x1b[90m42\x1b[m\x1b[1;6H`);
    };
    for (const steps of entering("6*7", { text: "42" })) {
      assertMetAfter(3000, await run(repl, [[undefined, { text: ">" }], ...steps]));
    }
  });

  test("a recalled command is old", async () => {
    const echo = () => "sleep 3000; say DONE";
    const recalling = (app, clock) => {
      shell({ echo })(app, clock);
      const { onInput } = app;
      app.onInput = (text) => onInput(text.replace("\x1b[A", echo));
    };
    assertMetAfter(3000, await run(recalling, [AT_PROMPT, [{ key: "up" }], [ENTER, DONE]]));
  });

  test("half a frame is never seen", async () => {
    const frame = [[0, "\x1b[?2026h\x1b[HStatus: Ready"], [
      50,
      "\r\nrest\x1b[?2026l\x1b[?2026hnext",
    ]];
    const { screen } = await run(printing(frame[0], [50, "\r\nrest\x1b[?2026l"]), [
      [undefined, { text: "Ready" }],
    ]);
    assertEquals(screen, "Status: Ready\nrest");

    const erased = printing(frame[0], [50, "\r\x1b[Kbusy\x1b[?2026l"]);
    assertEquals((await run(erased, [[undefined, { text: "Ready" }]])).outcome, "timeout");
    // Each piece of output ends inside a frame, and a whole one lies between them.
    assertEquals((await run(printing(...frame), [[undefined, { text: "rest" }]])).outcome, "met");
  });

  test("a frame that is never closed ends after a second", async () => {
    const result = await run(printing([0, "\x1b[?2026hReady"]), [[undefined, { text: "Ready" }]]);
    assertMetAfter(1000, result);
  });

  test("idle means that no cell changes and nothing scrolls", async () => {
    const idle = [[undefined, { idleMs: 1000 }]];
    for (const output of ["\x1b[?25l\x1b[1;3H\x1b[?25h", "\x1b[H\x1b[2Jsame"]) {
      assertMetAfter(1000, await run(repeating(250, () => output), idle));
    }
    const changes = [() => "same\r\n", (now) => `\r\x1b[3${now / 250 % 2}mx`, (now) => `\r${now}`];
    for (const outputAt of changes) {
      assertEquals((await run(repeating(250, outputAt), idle)).outcome, "timeout");
    }
  });

  test("Ctrl+C interrupts a console in line mode, whatever key protocol was left on", async () => {
    for (
      const [isLineMode, bytes] of [[true, "\x03"], [undefined, "\x03"], [false, "\x1b[99;5u"]]
    ) {
      const behave = (app) => {
        app.print("\x1b[>1uready");
        app.inputState = () => isLineMode === undefined ? undefined : { isLineMode, unread: 0 };
      };
      const { app } = await run(behave, [[undefined, { text: "ready" }], [{ key: "ctrl+c" }]]);
      assertEquals(app.typed, bytes);
    }
  });

  test("a timeout stops a long text", async () => {
    const slow = (app, clock) => {
      const write = app.write.bind(app);
      app.write = (bytes) => new Promise((done) => clock.after(1000, () => done(write(bytes))));
    };
    const { outcome, app } = await run(slow, [[{ text: "x".repeat(2e6) }]]);
    assertEquals(outcome, "timeout");
    assert(app.typed.length < 100_000, `${app.typed.length} characters`);
  });

  test("a regex that is too slow is named, and is no timeout", async () => {
    const flood = (app, clock) => {
      const now = clock.now.bind(clock);
      let spent = 0;
      clock.after(10, () => {
        clock.now = () => now() + (spent += 20);
        app.print("a\r\n".repeat(100));
      });
    };
    const { outcome } = await run(flood, [[undefined, { regex: "a+b" }]]);
    assertStringIncludes(outcome, "The regular expression /a+b/ took over");
  });
}
