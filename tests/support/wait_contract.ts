// What a wait must do, whoever asks for it. Each case runs through a session and through a scenario.

import { assert, assertEquals, assertStringIncludes } from "@std/assert";

export const LIMIT_MS = 20_000;
const PROMPT = "sh> ";
const ENTER = { key: "Enter" };
const DONE = { text: "DONE" };

/**
 * A shell in memory. Of the commands in a line, `say X` prints X and `sleep N` takes N ms, during
 * which input stays unread. It shows input through `echo`, `echoMs` after reading it.
 */
function shell({ echo = (text) => text, echoMs = 5, startMs = 0, readsAhead = false } = {}) {
  return (app, clock) => {
    let [unread, taken, line, isBusy] = ["", "", "", true];
    const sleep = (ms) => new Promise((resolve) => clock.after(ms, resolve));
    const read = async () => {
      isBusy = true;
      while (unread + taken !== "") {
        // A line editor may take all that is waiting into a queue of its own.
        if (taken === "") {
          [, taken, unread] = (readsAhead ? /(.*)()/s : /([^\r]*\r?)(.*)/s).exec(unread);
        }
        const [, text, enter, rest] = /([^\r]*)(\r?)(.*)/s.exec(taken);
        taken = rest;
        line += text;
        if (text !== "") await sleep(echoMs).then(() => app.print(echo(text)));
        if (!enter) continue;
        app.print("\r\n");
        for (const [, verb, rest] of line.matchAll(/(say|sleep) ([^;]*)/g)) {
          await (verb === "say" ? app.print(`${rest}\r\n`) : sleep(Number(rest)));
        }
        line = "";
        app.print(PROMPT);
      }
      isBusy = false;
    };
    app.inputState = () => ({ isLineMode: true, unread: unread.length });
    app.onInput = (text) => void (unread += text, isBusy || read());
    sleep(startMs).then(() => (app.print(PROMPT), read()));
  };
}

/** An app that prints each output at its time. */
const printing = (...outputs) => (app, clock) => {
  for (const [ms, output] of outputs) clock.after(ms, () => app.print(output));
};

const repeating = (ms, outputAt) => (app, clock) => {
  const tick = () => app.running && (app.print(outputAt(clock.now())), clock.after(ms, tick));
  tick();
};

const AT_PROMPT = [undefined, { text: PROMPT }];

/** Asserts that the wait was met once `ms` had passed, and within two seconds more. */
function assertMetAfter(ms, { outcome, atMs, screen }) {
  assertEquals(outcome, "met", screen);
  assert(atMs >= ms && atMs < ms + 2000, `met at ${atMs} ms:\n${screen}`);
}

/**
 * @param run Given an app and steps, each an input or none and a condition or none, it gives how
 * and when the last step ended, the screen then, and the app.
 */
export function testWaits(through, run) {
  const test = (name, fn) => Deno.test(`through ${through}, ${name}`, fn);
  const entering = (
    text,
    until,
  ) => [[[{ text: `${text}\n` }, until]], [[{ text }], [ENTER, until]]];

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

  test("a line editor that reads ahead gets no text together with the Enter before it", async () => {
    // It reads a moment after the input comes, and so takes all that has come by then.
    const slow = (app, clock) => {
      shell({ readsAhead: true })(app, clock);
      const { onInput } = app;
      let waiting = "";
      const read = () => waiting && (onInput(waiting), waiting = "");
      app.onInput = (text) => void (waiting += text, clock.after(20, read));
    };
    const busy = [AT_PROMPT, [{ text: "sleep 2000; say DONE; sleep 2000" }], [ENTER]];
    for (const steps of entering("sleep 3000; say DONE", DONE)) {
      assertMetAfter(7000, await run(slow, [...busy, ...steps]));
    }
  });

  test("of lines that are the same, it is the answer to the last that counts", async () => {
    const line = "sleep 2000; say DONE";
    for (const steps of entering(`${line}\n${line}\n${line}`, DONE)) {
      assertMetAfter(6000, await run(shell(), [AT_PROMPT, ...steps]));
    }
  });

  test("a line that the editor only suggests has not been read", async () => {
    const line = "sleep 3000; say DONE";
    const suggestions = [`\x1b[90m${line.slice(1)}\x1b[m`, `\r\n> ${line} [History]`];
    for (const suggestion of suggestions) {
      const suggesting = (app, clock) => {
        const echo = (text) => {
          if (text === line) return text;
          for (const part of ["s\x1b7\x1b[?25l", suggestion, "\x1b8\x1b[?25h"]) app.print(part);
          return `\x1b[J${text.slice(1)}`;
        };
        shell({ echo, readsAhead: true })(app, clock);
      };
      for (const steps of entering(`say DONE\n${line}`, DONE)) {
        assertMetAfter(3000, await run(suggesting, [AT_PROMPT, ...steps]));
      }
    }
  });

  test("what an editor lists under a line that it has yet to finish is old", async () => {
    const stalling = (app, clock) => {
      app.inputState = () => ({ isLineMode: false, unread: 0 });
      printing(
        [0, PROMPT],
        [100, "x='?"],
        [2000, "\x1b7\r\n> earlier; say DONE\x1b8"],
        [3000, "'; go on\x1b[J\r\n"],
        [4000, "DONE"],
      )(app, clock);
    };
    for (const steps of entering("x='→'; go on", DONE)) {
      assertMetAfter(4000, await run(stalling, [AT_PROMPT, ...steps]));
    }
  });

  test("a suggestion does not end the echo, even if the editor stalls while drawing it", async () => {
    const line = "x='a'; say DONE";
    const listed = `\x1b7\x1b[?25l\r\n> ${line} [History]`;
    const stalling = (app, clock) => {
      app.inputState = () => ({ isLineMode: false, unread: 0 });
      printing(
        [0, PROMPT],
        [100, `x='a'; s${listed}`],
        [110, "\x1b8\x1b[?25h"],
        [1500, "\x1b[J"],
        [2500, `a${listed}`],
        [3500, "\x1b8\x1b[?25h"],
        [5000, "y DONE\x1b[J\r\n"],
        [6000, "DONE"],
      )(app, clock);
    };
    for (const steps of entering(line, DONE)) {
      assertMetAfter(6000, await run(stalling, [AT_PROMPT, ...steps]));
    }
  });

  test("what an editor lists under a line that is taller than the screen is old", async () => {
    const line = `${"x".repeat(700)}; say DONE`;
    const listed = "\x1b7\x1b[?25l\r\n\x1b[K> …; say DONE [History]";
    const listing = (app, clock) => {
      const unread = () => clock.now() < 2000 ? app.typed.length : 0;
      app.inputState = () => ({ isLineMode: false, unread: unread() });
      printing(
        [0, "starting\r\n"],
        [2000, `${PROMPT}\x1b[?25l\x1b[2J\x1b[H${"x".repeat(610)}; say DONE\x1b[S\x1b[A${listed}`],
        [2010, "\x1b8\x1b[?25h"],
        [3000, listed],
        [3010, "\x1b8\x1b[?25h"],
        [4000, "\x1b[J\r\n"],
        [5000, "DONE"],
      )(app, clock);
    };
    for (const steps of entering(line, DONE)) {
      assertMetAfter(5000, await run(listing, [[undefined, { text: "starting" }], ...steps]));
    }
  });

  test("an answer counts although one frame brings it with the echo and earlier output", async () => {
    const late = (app, clock) => {
      app.inputState = () => ({
        isLineMode: true,
        unread: clock.now() < 3000 ? app.typed.length : 0,
      });
      const frame = (output) => `\x1b[?25lDONE\r\n>say DONE\r\n${output}\x1b[?25h`;
      printing([0, "busy\r\n"], [1000, ">wait\r\n"], [3000, frame("DONE\r\n>")])(app, clock);
    };
    for (const steps of [...entering("say DONE", DONE), ...entering("wait\nsay DONE", DONE)]) {
      assertMetAfter(3000, await run(late, [[undefined, { text: "busy" }], ...steps]));
    }
  });

  test("the end of an earlier echo that fills the screen is not the end of this one", async () => {
    const line = `${"x".repeat(4000)}; sleep 1000; say DONE; say and more words that are the same`;
    const busy = [AT_PROMPT, [{ text: `${line}\n` }, DONE], [{ text: "sleep 4000; say DONE\n" }]];
    for (const steps of entering(`y${line}`, DONE)) {
      const { atMs, screen } = await run(shell(), [...busy, ...steps]);
      assert(atMs >= 6000, `met at ${atMs} ms:\n${screen}`);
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
