import type { InputStream } from "../src/ports/standard_streams.ts";
import { stderr } from "./output.ts";

const READ_BYTES = 64 * 1024;

async function readOwn(): Promise<Uint8Array | null> {
  const buffer = new Uint8Array(READ_BYTES);
  const count = await Deno.stdin.read(buffer);
  return count === null ? null : buffer.subarray(0, count);
}

async function readOwnLine(): Promise<string> {
  return new TextDecoder().decode(await readOwn() ?? undefined);
}

/** The far end of `--host` replaces its stream with the user's, on their own machine. */
export const stdin: { stream: InputStream } = {
  stream: {
    read: readOwn,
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
