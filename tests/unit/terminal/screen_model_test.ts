import { assert, assertEquals } from "@std/assert";
import { concatBytes } from "../../../src/support/bytes.ts";
import { loadScreenFactory, ScreenModel } from "../../../src/terminal/screen_model.ts";
import { numberedLines } from "../../support/memory_sessions.ts";

Deno.test("a restore shows the screen as it was when asked for, whatever follows", async () => {
  const model = new ScreenModel({
    size: { columns: 80, rows: 24 },
    scrollback: 20_000,
    load: loadScreenFactory,
    onFailure: (error) => assert(false, error),
  });
  const print = (lines) => model.write(new TextEncoder().encode(lines.join("\r\n")));
  print(numberedLines(1, 20_000));
  await model.ready();
  const expected = model.screen.restore();

  const pieces = Iterator.from(model.restore({}));
  const first = pieces.next().value;
  print(numberedLines(20_001, 100));
  model.resize({ columns: 5, rows: 5 });

  assert(first.length < expected.length / 2, "it was painted in one piece");
  assertEquals(concatBytes([first, ...pieces]), expected);
});
