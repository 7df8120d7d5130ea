// The app places its text by the console host's cells, so the host's own buffer judges the model.
import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { ConptyBinding } from "../../ffi/win32/pseudoconsole.ts";
import { Screen } from "../../src/screen/screen.ts";
import { countFrom, fixtureApp, inTime, windowsTest } from "../support/dure.ts";
import { hostOutput, resizedOutput } from "../unit/screen/host_output.ts";

const RUNS = { numRuns: countFrom("DURE_HOST_CASES", 150), seed: countFrom("DURE_HOST_SEED", 1) };

// deno-lint-ignore no-control-regex
const REPORT = /\x1b\]5000;([^\x07]*)\x07/;
const RESET = "\x1bc";
const LEADING_BYTE = 0x100;
const TRAILING_BYTE = 0x200;
/** The console's colour numbers have blue and red the other way round. */
const CONSOLE_COLORS = [0, 4, 2, 6, 1, 5, 3, 7];

/** A console whose output goes to a model. */
class HostAndModel {
  #file = Deno.makeTempFileSync();
  #size = { columns: 80, rows: 24 };
  #decoder = new TextDecoder();
  #app = new ConptyBinding().spawn({
    command: fixtureApp("buffer_reader.ts", this.#file),
    size: this.#size,
    consoleHost: "bundled",
  });
  #screen = new Screen({
    size: this.#size,
    scrollback: 0,
    onQuery: ({ answer }) => this.#type(answer),
  });
  #ready = this.#report();

  /** Resizes and writes, then checks that the two agree. */
  async step({ size, text }) {
    await this.#ready;
    Deno.writeTextFileSync(this.#file, JSON.stringify({ size, text }));
    this.#app.resize(size);
    this.#screen.resize(size);
    // Where the text below the cursor no longer fits, the host can mix up the order of its rows.
    const mayOverflow = this.#screen.cursor.row === 0 && !text.startsWith(RESET);
    this.#type(" ");
    const { cursor, cells } = await this.#report();
    fc.pre(!mayOverflow);
    const { column, row } = this.#screen.cursor;
    assertEquals(
      { rows: modelRows(this.#screen), cursor: { column, row } },
      { rows: hostRows(cells, size), cursor },
    );
  }

  async [Symbol.asyncDispose]() {
    await this.#app.close();
    this.#screen[Symbol.dispose]();
    Deno.removeSync(this.#file);
  }

  #type(text) {
    this.#app.write(new TextEncoder().encode(text)).catch(() => {});
  }

  async #report() {
    let output = "";
    while (!REPORT.test(output)) {
      const chunk = await inTime("the host's buffer", this.#app.read());
      if (!chunk) throw new Error(`The app ended:\n${output}`);
      output += this.#decoder.decode(chunk, { stream: true });
    }
    this.#screen.write(output);
    return JSON.parse(REPORT.exec(output)[1]);
  }
}

/** The host can give the halves of a wide character two backgrounds, so those are left out. */
function cellText(character, isWide, background) {
  return character + (isWide ? "+" : background ? `{${background}}` : "");
}

function hostRows(words, { columns, rows }) {
  return Array.from({ length: rows }, (_, row) => {
    let text = "";
    for (let at = row * columns * 2; at < (row + 1) * columns * 2; at += 2) {
      const [unit, attributes] = words.slice(at, at + 2);
      if (attributes & TRAILING_BYTE) continue;
      const background = CONSOLE_COLORS[attributes >> 4 & 7];
      text += cellText(String.fromCharCode(unit), attributes & LEADING_BYTE, background);
    }
    return text.replace(/ +$/, "");
  });
}

/** The console API gives U+FFFD for a cell of more than one UTF-16 code unit. */
function modelRows(screen) {
  return screen.frame().rows.map((cells) =>
    cells.map(({ text, width, bg }) => cellText(text.length > 1 ? "\ufffd" : text, width > 1, bg))
      .join("").replace(/ +$/, "")
  );
}

/** On the bundled host: older ones draw their buffer anew, and pass on none of the app's output. */
function hostTest(name, fn) {
  windowsTest(name, async () => {
    await using both = new HostAndModel();
    await fn(both);
  });
}

const size = fc.record({
  columns: fc.integer({ min: 4, max: 20 }),
  rows: fc.integer({ min: 2, max: 7 }),
});

hostTest("the model has the host's cells and cursor after generated output", async (both) => {
  await fc.assert(
    fc.asyncProperty(size, hostOutput, async (size, text) => {
      await both.step({ size, text: RESET + text });
    }),
    RUNS,
  );
});

hostTest("the model has the host's cells and cursor after resizes", async (both) => {
  const step = fc.record({ size, text: resizedOutput });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 3 }), async (steps) => {
      for (const [i, { size, text }] of steps.entries()) {
        await both.step({ size, text: (i === 0 ? RESET : "") + text });
      }
    }),
    { ...RUNS, numRuns: Math.ceil(RUNS.numRuns / 3) },
  );
});

hostTest("the model joins and measures code points as the host does", async (both) => {
  // The long run takes every code point.
  const stride = Math.ceil(30_000 / RUNS.numRuns);
  const characters = Array.from({ length: 0x40000 }, (_, i) => i < 0x3f000 ? i : i + 0xa1000)
    .filter((code) => code > 0xa0 && code % stride === 0 && code !== 0xfeff)
    .map((code) => String.fromCodePoint(code))
    .filter((character) => character.isWellFormed());
  const size = { columns: 40, rows: 200 };
  for (let at = 0; at < characters.length; at += size.rows) {
    const lines = characters.slice(at, at + size.rows).map((c) =>
      [c, `a${c}a`, `\u200d${c}`, `क${c}क्${c}`, `ᄀ${c}ᅡ${c}ᆨ`, `${c}\u0301`].join("|")
    );
    await both.step({ size, text: RESET + lines.join("\r\n") });
  }
});
