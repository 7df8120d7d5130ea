import { assertEquals } from "@std/assert";
import { windowsContext } from "../../cli/api/sessions.ts";
import { Screen } from "../../src/screen/screen.ts";
import { showSession } from "../../src/session/client/attach.ts";
import { STALL_MS } from "../../src/session/protocol/deadlines.ts";
import { windowsTest } from "../support/dure.ts";
import { caughtUp, numberedLines, range, Stage } from "../support/puppet.ts";

/** More output than every buffer on the way holds. */
const LINES = 8000;
const PADDING = ` ${"x".repeat(70)}`;

windowsTest("a frozen terminal holds nothing up, and then has each line once", async () => {
  await using stage = new Stage();
  const { app, terminal } = stage.attached();
  await caughtUp({ app, terminal });
  const thaw = Promise.withResolvers();
  terminal.beforeRead = () => thaw.promise;

  await app.call("printLines", 1, LINES, PADDING).finally(thaw.resolve);
  await caughtUp({ app, terminal });

  assertEquals(numberedLines(terminal), range(1, LINES));
});

/** A console behind a thin link. A pseudoconsole's pipe cannot be read in such small steps. */
function slowConsole(screen, { bufferBytes, bytesPerSecond, forMs }) {
  const closed = Promise.withResolvers();
  const sleeper = new Int32Array(new SharedArrayBuffer(4));
  const write = (text) => {
    const { length } = new TextEncoder().encode(text);
    bufferBytes -= length;
    const ms = bufferBytes > 0 ? 0 : Math.min(length / bytesPerSecond * 1000, forMs);
    forMs -= ms;
    Atomics.wait(sleeper, 0, 0, ms);
    screen.write(text);
  };
  const raw = {
    write,
    read: () => closed.promise,
    release: () => Promise.resolve(closed.resolve(null)),
  };
  return { size: () => screen.size, processIds: () => [], takeOver: () => raw };
}

windowsTest("a terminal that takes 2 KB a second loses nothing, even with no history", async () => {
  await using stage = new Stage();
  const { app } = await stage.detached(["--scrollback", "0"]);
  await app.call("print", "");
  using screen = new Screen({ size: { columns: 80, rows: 24 }, scrollback: LINES });
  const [record] = await stage.records();

  const ending = await showSession(windowsContext({ home: stage.home }), record, {
    console: slowConsole(screen, {
      bufferBytes: 100_000,
      bytesPerSecond: 2000,
      forMs: STALL_MS + 2000,
    }),
    mode: "restore",
    onAttached() {
      app.start("printLines", 1, LINES, ` ${"界".repeat(35)}`);
      app.start("exit", 0);
    },
  });

  assertEquals(ending.kind, "exited");
  assertEquals(numberedLines({ screen }), range(1, LINES));
});
