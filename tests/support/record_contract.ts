import { assert, assertEquals, assertFalse } from "@std/assert";
import { join } from "@std/path";
import { verify } from "../../cli/api/verify.ts";
import { DENO_RUN, DURE } from "./dure.ts";
import { temporaryFolder } from "./temporary_folder.ts";
import { TestTerminal } from "./terminal.ts";

/** A full-screen app that names each byte that it reads, and exits at `q`. */
const APP = `
Deno.stdin.setRaw(true);
console.log("\\x1b[?1049hWaiting for keys");
for await (const bytes of Deno.stdin.readable) {
  for (const byte of bytes) {
    if (byte === 113) Deno.exit(7);
    console.log("Read", byte);
  }
}`;

/** What `dure record` does on every platform, in a terminal from `binding`. */
export function recordContract(test, binding) {
  test("a recording replays, and leaves the terminal on its main screen", async () => {
    using folder = temporaryFolder();
    const at = (name) => join(folder.path, name);
    await Deno.writeTextFile(at("app.js"), APP);
    const command = [...DURE, "record", "t/a.jsonc", ...DENO_RUN, "app.js"];
    await using terminal = new TestTerminal({ command, directory: folder.path }, { binding });

    await terminal.waitFor("Press Enter to start");
    assert(terminal.screen.text().includes("All that you type goes into t/a.jsonc"));
    await terminal.send("", "Enter");
    await terminal.waitFor("Waiting for keys");
    await terminal.send("a", "Control+c");
    await terminal.waitFor("Read 3");
    await terminal.send("q");

    assertEquals(await terminal.exit(), 0);
    assertFalse(terminal.screen.modes.alternateScreen);
    const { steps } = JSON.parse(await Deno.readTextFile(at("t/a.jsonc")));
    assertEquals(
      steps.flatMap(({ text, key, exit }) => text ?? key ?? exit ?? []),
      ["a", "Control+c", "q", 7],
    );
    assertEquals((await verify([at("t")])).scenarios[0].failure, undefined);
  });
}
