// The Linux half of `linuxPtyBinding`. It takes the pty's input and sizes in frames, prints its
// output, and hangs it up at the end of its own input.

import { PosixPtyBinding } from "../../ffi/linux/pseudoconsole.ts";
import { FrameDecoder, parseJsonBody } from "../../src/session/protocol/frames.ts";

const pty = new PosixPtyBinding().spawn(JSON.parse(Deno.args[0]));

async function passInput() {
  const decoder = new FrameDecoder();
  for await (const chunk of Deno.stdin.readable) {
    decoder.push(chunk);
    for (let frame; (frame = decoder.next());) {
      if (frame.kind === 0) await pty.write(frame.body);
      else pty.resize(parseJsonBody(frame.body));
    }
  }
}

Promise.race([pty.exited, passInput().catch(() => {})]).then(() => pty.hangUp());
const output = Deno.stdout.writable.getWriter();
for (let bytes; (bytes = await pty.read());) await output.write(bytes).catch(() => {});
Deno.exit((await pty.exited).code);
