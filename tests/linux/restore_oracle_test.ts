// The property test compares the model with itself. Here the judge is tmux, which shares no code
// with it, and the output is that of real programs.
import { assertEquals, assertNotEquals } from "@std/assert";
import { ModeTracker } from "../../src/screen/mode_tracker.ts";
import { concatBytes } from "../../src/support/bytes.ts";
import { linuxTest } from "../support/linux.ts";
import { encode, screenWith } from "../unit/screen/support.ts";
import { showInTmux } from "./tmux_terminal.ts";

const STREAMS = new URL("../../fixtures/streams/", import.meta.url);

/** `deno test FILE -- 40` cuts each stream in 40 places. */
const CUTS = Number(Deno.args[0] ?? 5);

/** Enough of the app's next output to finish a sequence that was cut, and to use the pen. */
const FOLLOWING_BYTES = 60;

function restoreAfter(output) {
  using screen = screenWith(output, { columns: 80, rows: 24, scrollback: 2000 });
  return screen.restore();
}

for (const { name } of Deno.readDirSync(STREAMS)) {
  if (!name.endsWith(".vt")) continue;
  linuxTest(`tmux shows the same after a resume as without one: ${name}`, async () => {
    const stream = Deno.readFileSync(new URL(name, STREAMS));
    for (let i = 1; i <= CUTS; i++) {
      const cut = Math.floor(stream.length * i / (CUTS + 0.2));
      const restore = restoreAfter(stream.subarray(0, cut));
      const ends = [cut + FOLLOWING_BYTES, stream.length];
      const panes = await showInTmux(ends.flatMap((end) => [
        stream.subarray(0, end),
        concatBytes([restore, stream.subarray(cut, end)]),
      ]));
      // The old host repaints rows that were wrapped with line feeds between them. That ends the
      // wrap in the model, as in the host itself, but not in tmux.
      if (name.includes("1.19")) { for (const pane of panes) delete pane.lines; }
      // A row that a wrap scrolls in takes the pen's background in the console host, but not in tmux.
      if (name === "powershell.1.23.vt") { for (const pane of panes) delete pane.markedRows; }
      const [soon, soonResumed, last, lastResumed] = panes;
      assertEquals(soonResumed, soon, `just after a cut at byte ${cut}`);
      assertEquals(lastResumed, last, `at the end, after a cut at byte ${cut}`);
    }
  });
}

const UNTIDY_APP = "shell\r\n$ \x1b[3g\x1b[?1049h\x1b[?1003;1006;1h\x1b=\x1b[?25;7l\x1b[4h" +
  "\x1b[3;9r\x1b[?6h\x1b[1;4:3;41mapp\x1b7\x1b[2;2H\x1b]2;job";

linuxTest("tmux gets back state that the recorded programs do not use", async () => {
  const [before, after] = [encode(UNTIDY_APP), encode("\x07x\x1b8y")];
  const outputs = [before, restoreAfter(before), encode("")];
  const [raw, resumed, unrestored] = await showInTmux(outputs.map((o) => concatBytes([o, after])));
  assertEquals(resumed, raw);
  assertNotEquals(unrestored, raw);
});

linuxTest("tmux is as it was once an untidy app has been left", async () => {
  const app = UNTIDY_APP.replace("\x1b]2;job", "\x1b[3");
  const tracker = new ModeTracker();
  tracker.observe(app);
  const [left, untouched] = await showInTmux(
    [`${app}${tracker.leave()}ls`, "shell\r\n$ ls"].map(encode),
  );
  assertEquals(left, untouched);
});
