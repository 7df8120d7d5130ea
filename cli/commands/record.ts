import { posixConsole } from "../../ffi/linux/console.ts";
import { windowsConsole } from "../../ffi/win32/console.ts";
import { formatKey } from "../../src/keys/chord.ts";
import { parseDetachKey } from "../../src/keys/detach_key.ts";
import { DureError } from "../../src/support/errors.ts";
import { quoteCommand } from "../../src/support/quote.ts";
import { recordScenario } from "../../src/verify/record/record.ts";
import { platformHost } from "../api/app_host.ts";
import type { Invocation } from "../invocation.ts";
import { escapeControls, stdout } from "../output.ts";

export default async function (invocation: Invocation): Promise<number> {
  const [path] = invocation.operands;
  const stopKey = parseDetachKey(invocation.text("stop-key") ?? "Control+]");
  const os = Deno.build.os === "windows" ? "windows" : "linux";
  const written = await recordScenario({ ...platformHost({ main: invocation.main }), os }, {
    path,
    command: invocation.program,
    console: os === "windows" ? windowsConsole : posixConsole,
    stopKey,
    // The app takes the whole screen, so the warning has to be read before it starts.
    async onStart() {
      stdout.write(
        `All that you type goes into ${escapeControls(path)}, passwords too.\n` +
          `Exit the app, or press ${formatKey(stopKey)}, to end the recording.\n` +
          "Press Enter to start. ",
      );
      if (await Deno.stdin.read(new Uint8Array(4096)) === null) {
        throw new DureError("The input ended, so nothing was recorded");
      }
    },
  });
  for (const each of written) stdout.line(`wrote ${escapeControls(each)}`);
  const check = quoteCommand(["dure", "verify", path, "--repeat", "5"]);
  stdout.line(`Read what it checks, then try it: ${escapeControls(check)}`);
  return 0;
}
