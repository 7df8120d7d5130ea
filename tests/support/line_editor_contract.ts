// What a wait must do at a line editor that reads ahead, suggests, and draws slowly.

import { assert } from "@std/assert";
import {
  assertMetAfter,
  AT_PROMPT,
  DONE,
  ENTER,
  entering,
  printing,
  PROMPT,
  shell,
} from "./wait_apps.ts";

export function testLineEditors(test, run) {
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
        [4000, "\r\n\r\n"],
        [5000, "DONE"],
      )(app, clock);
    };
    for (const steps of entering(line, DONE)) {
      assertMetAfter(5000, await run(listing, [[undefined, { text: "starting" }], ...steps]));
    }
  });

  test("an answer counts although it comes just as a list of suggestions goes", async () => {
    const listed = "\x1b7\x1b[?25l\r\n> say DONE [History]";
    // The list comes with the end of the echo, before it, and while Enter is being pressed.
    for (
      const [first, rest] of [["", "x='?'; say DONE"], ["x='?", "'; say DONE"], [
        "x='?'; say DONE",
        "",
      ]]
    ) {
      const listing = (app, clock) => {
        app.inputState = () => ({
          isLineMode: false,
          unread: first || clock.now() > 2000 ? 0 : 99,
        });
        printing(
          [0, PROMPT],
          [100, first && first + listed],
          [1900, first && "\x1b8\x1b[?25h"],
          [2000, `\x1b[?25l${rest}${listed}`],
          [2010, "\x1b8\x1b[?25h"],
          [3000, "\x1b[J\r\n\r\n\r\nDONE"],
        )(app, clock);
      };
      const [steps] = entering("x='→'; say DONE", DONE);
      assertMetAfter(3000, await run(listing, [AT_PROMPT, ...steps]));
    }
  });

  test("the prompt on a screen that a slow shell has cleared is new", async () => {
    const clearing = (app, clock) => {
      app.inputState = () => ({ isLineMode: false, unread: 0 });
      printing([0, PROMPT], [2000, "cls"], [2010, `\r\n\x1b[2J\x1b[H`], [2020, PROMPT])(app, clock);
    };
    for (const steps of entering("cls", { regex: "^sh>$" })) {
      assertMetAfter(2020, await run(clearing, [AT_PROMPT, ...steps]));
    }
  });

  test("an earlier run of the line is not its echo, although the cursor is hidden", async () => {
    const hiding = (app, clock) => {
      app.inputState = () => ({ isLineMode: false, unread: 0 });
      printing(
        [0, `\x1b[?25l${PROMPT}x='a'; say DONE; go\r\nready\r\n${PROMPT}`],
        [200, "x='?"],
        [2000, "??'; SAY DONE"],
        [2100, "; go\r\n"],
        [4000, "DONE"],
      )(app, clock);
    };
    for (const steps of entering("x='→'; say DONE; go", DONE)) {
      assertMetAfter(4000, await run(hiding, [[undefined, { text: "ready" }], ...steps]));
    }
  });

  test("a line that was answered without an echo is not awaited before the next", async () => {
    const steps = [[{ text: "say → first\n" }, { text: "first" }], [{
      text: "sleep 9\nsay → DONE\n",
    }, DONE]];
    const quietOnce = shell({ echo: (text) => text.includes("first") ? "" : text });
    assertMetAfter(0, await run(quietOnce, [AT_PROMPT, ...steps]));
  });

  test("an answer counts although one frame brings it with the echo and earlier output", async () => {
    const late = (app, clock) => {
      app.inputState = () => ({
        isLineMode: true,
        unread: clock.now() < 3000 ? app.typed.length : 0,
      });
      const frame = (output) => `\x1b[?25lDONE\r\n>say DONE\r\n${output}\x1b[?25h`;
      printing([0, "busy\r\n"], [1000, ">wait\r\n"])(app, clock);
      app.onInput = () =>
        app.typed.endsWith("DONE\r") &&
        clock.after(Math.max(3000 - clock.now(), 0), () => app.print(frame("DONE\r\n>")));
    };
    for (const steps of [...entering("say DONE", DONE), ...entering("wait\nsay DONE", DONE)]) {
      assertMetAfter(3000, await run(late, [[undefined, { text: "busy" }], ...steps]));
    }
  });

  test("what a busy shell prints is no answer while it has drawn only some of the line", async () => {
    const text = "note 'a long line that takes a while to draw'; say DONE";
    for (const unread of [20, 0]) {
      const slow = (app, clock) => {
        app.inputState = () => ({
          isLineMode: false,
          unread: clock.now() < 1100 ? app.typed.length : clock.now() < 3000 ? unread : 0,
        });
        printing(
          [0, "busy\r\n"],
          [1100, `DONE\r\nps> ${text.slice(0, 20)}`],
          [3000, `${text.slice(20)}\r\n`],
          [3500, "DONE\r\nps> "],
        )(app, clock);
      };
      assertMetAfter(
        3500,
        await run(slow, [[undefined, { text: "busy" }], [{ text: `${text}\n` }, DONE]]),
      );
    }
  });

  test("suggestions that are listed before the echo shows do not hide the answer", async () => {
    const text = "note 'a long line'; say DONE";
    const slow = (app, clock) => {
      app.inputState = () => ({ isLineMode: false, unread: clock.now() < 900 ? 20 : 0 });
      app.print("ps> ");
      app.onInput = (input) => {
        if (input.includes("note")) app.print("\x1b[?25ln\r\n> note DONE");
        if (!input.includes("\r")) return;
        clock.after(900, () => app.print(`\x1b[Hps> ${text}\x1b[J\x1b[?25h\r\n`));
        clock.after(1200, () => app.print("DONE\r\nps> "));
      };
    };
    assertMetAfter(
      1200,
      await run(slow, [[undefined, { text: "ps>" }], [{ text: `${text}\n` }, DONE]]),
    );
  });

  test("an echo is old although a shell draws it on the row above its prompt", async () => {
    const misplacing = (app, clock) => {
      app.inputState = () => ({
        isLineMode: false,
        unread: clock.now() < 2000 && app.typed.includes("note") ? 30 : 0,
      });
      app.onInput = (text) => text.includes("work") && app.print("work");
      printing(
        [0, "ps> "],
        [300, "\r\nworking\r\n"],
        [2000, "ps> \x1b[Anote = '? DONE'; say DONE\r\n"],
        [3500, "DONE\r\nps> "],
      )(app, clock);
    };
    assertMetAfter(
      3500,
      await run(misplacing, [
        [undefined, { text: "ps>" }],
        [{ text: "work\n" }, { text: "working" }],
        [{ text: "note = '→ DONE'; say DONE\n" }, DONE],
      ]),
    );
  });

  test("the end of an earlier echo that fills the screen is not the end of this one", async () => {
    const line = `${"x".repeat(4000)}; sleep 1000; say DONE; say and more words that are the same`;
    const busy = [AT_PROMPT, [{ text: `${line}\n` }, DONE], [{ text: "sleep 4000; say DONE\n" }]];
    for (const steps of entering(`y${line}`, DONE)) {
      const { atMs, screen } = await run(shell(), [...busy, ...steps]);
      assert(atMs >= 6000, `met at ${atMs} ms:\n${screen}`);
    }
  });

  // The shell is busy until 2000 ms, and its editor then takes all that was typed ahead.
  const afterWork = async (until, ...outputs) => {
    const editor = (app, clock) => {
      const isUnread = () => clock.now() < 2000 && app.typed.includes("note");
      app.inputState = () => ({ isLineMode: false, unread: isUnread() ? 30 : 0 });
      app.onInput = (text) => text.includes("work") && app.print("work");
      printing([0, "ps> "], [300, "\r\nworking\r\n"], [2000, "ps> "], ...outputs)(app, clock);
    };
    return await run(editor, [
      [undefined, { text: "ps>" }],
      [{ text: "work\n" }, { text: "working" }],
      [{ text: "note = '→ DONE again'; say DONE\n" }, until],
    ]);
  };
  const ECHO = "note = '? DONE again'; say DONE";

  test("an echo is old although a shell draws it anew below its first attempt", async () => {
    const outputs = [[2010, "note = 'earlier'"], [2100, `\r\n    ${ECHO}`], [2200, "\r\n"]];
    assertMetAfter(3500, await afterWork(DONE, ...outputs, [3500, "DONE\r\nps> "]));
  });

  test("an editor that stalls after the first letters of a line has not answered it", async () => {
    const listed = "no\x1b7\r\n> note DONE [History]\x1b8";
    const outputs = [[2010, listed], [6000, `${ECHO.slice(2)}\x1b[J\r\n`], [7000, "DONE"]];
    assertMetAfter(7000, await afterWork(DONE, ...outputs));
  });

  test("a listed suggestion is not the echo, although the cursor shows while it is drawn", async () => {
    const listed = `\x1b7\r\n> ${ECHO}\r\n> note DONE\r\n\x1b8`;
    const outputs = [[2010, `no${listed}`], [2500, `${ECHO.slice(2)}\x1b[J\r\n`], [3500, "DONE"]];
    assertMetAfter(3500, await afterWork(DONE, ...outputs));
  });

  test("the prompt at which an editor is slow to show a line is not the next prompt", async () => {
    const outputs = [[3500, `${ECHO}\r\n`], [5000, "DONE\r\nps> "]];
    assertMetAfter(5000, await afterWork({ regex: "^ps>$" }, ...outputs));
  });
}
