// This process's standard streams, written without blocking: heartbeats must go on meanwhile.

import type { Connection } from "../../src/ports/transport.ts";
import type { LocalStream } from "../../src/session/remote/local_user.ts";
import { readOwnInput } from "../standard_input.ts";

type OutputFile = typeof Deno.stdout | typeof Deno.stderr;

async function writeAll(file: OutputFile, bytes: Uint8Array): Promise<void> {
  for (let at = 0; at < bytes.length;) at += await file.write(bytes.subarray(at));
}

export function localStream(file: OutputFile): LocalStream {
  return {
    isTerminal: file.isTerminal(),
    write: (text) =>
      writeAll(file, new TextEncoder().encode(text)).then(() => true, (error) => {
        if (error instanceof Deno.errors.BrokenPipe || file === Deno.stderr) return false;
        throw error;
      }),
  };
}

/** Standard input and output as one connection. They close only when the process ends. */
export function standardConnection(): Connection {
  let lastWrite = Promise.resolve();
  return {
    read: readOwnInput,
    write: (bytes) => lastWrite = lastWrite.then(() => writeAll(Deno.stdout, bytes)),
    close: () => Promise.resolve(),
  };
}
