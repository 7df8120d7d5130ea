// The apps and steps of the contract for waits.

import { assert, assertEquals } from "@std/assert";

export const LIMIT_MS = 20_000;
export const PROMPT = "sh> ";
export const ENTER = { key: "Enter" };
export const DONE = { text: "DONE" };

/**
 * A shell in memory. Of the commands in a line, `say X` prints X and `sleep N` takes N ms, during
 * which input stays unread. It shows input through `echo`, `echoMs` after reading it.
 */
export function shell({ echo = (text) => text, echoMs = 5, startMs = 0, readsAhead = false } = {}) {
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
export const printing = (...outputs) => (app, clock) => {
  for (const [ms, output] of outputs) clock.after(ms, () => app.print(output));
};

export const repeating = (ms, outputAt) => (app, clock) => {
  const tick = () => app.running && (app.print(outputAt(clock.now())), clock.after(ms, tick));
  tick();
};

export const AT_PROMPT = [undefined, { text: PROMPT }];

/** Asserts that the wait was met once `ms` had passed, and within two seconds more. */
export function assertMetAfter(ms, { outcome, atMs, screen }) {
  assertEquals(outcome, "met", screen);
  assert(atMs >= ms && atMs < ms + 2000, `met at ${atMs} ms:\n${screen}`);
}

/** The two ways to enter a line: with its line end, and with a key. */
export const entering = (
  text,
  until,
) => [[[{ text: `${text}\n` }, until]], [[{ text }], [ENTER, until]]];
