import type { InputStream } from "../src/ports/standard_streams.ts";
import { stderr } from "./output.ts";

let buffer: Uint8Array | undefined;

/** The next bytes of this process's own standard input, or null at its end. One read at a time. */
export async function readOwnInput(): Promise<Uint8Array | null> {
  buffer ??= new Uint8Array(64 * 1024);
  const count = await Deno.stdin.read(buffer);
  return count === null ? null : buffer.slice(0, count);
}

async function readOwnLine(): Promise<string> {
  return new TextDecoder().decode(await readOwnInput() ?? undefined);
}

/** The far end of `--host` replaces its stream with the user's, on their own machine. */
export const stdin: { stream: InputStream } = {
  stream: {
    read: readOwnInput,
    get readLine() {
      return Deno.stdin.isTerminal() ? readOwnLine : undefined;
    },
  },
};

/** The user's answer, trimmed. Undefined if there is no terminal to ask on. */
export async function askLine(question: string): Promise<string | undefined> {
  const { readLine } = stdin.stream;
  if (!readLine || !stderr.write(question)) return undefined;
  const typed = await readLine();
  // Ctrl+C leaves the cursor after the question.
  if (!typed.endsWith("\n")) stderr.line();
  return typed.trim();
}
