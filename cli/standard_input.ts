import { UsageError } from "../src/support/errors.ts";
import { inputTooLong, MAX_INPUT_LENGTH } from "../src/terminal/input.ts";

/** All of it, as text. */
export function readStandardInput(): string {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const decode = (bytes?: Uint8Array): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch (cause) {
      throw new UsageError(
        "Standard input is not UTF-8 text, so nothing was sent\nSave or convert it as UTF-8",
        { cause },
      );
    }
  };
  const buffer = new Uint8Array(64 * 1024);
  let text = "";
  for (let count; (count = Deno.stdin.readSync(buffer)) !== null;) {
    text += decode(buffer.subarray(0, count));
    if (text.length > MAX_INPUT_LENGTH) throw inputTooLong();
  }
  return text + decode();
}
