import { UsageError } from "../src/support/errors.ts";
import { inputTooLong, MAX_INPUT_LENGTH } from "../src/terminal/input.ts";
import { stdin } from "./standard_input.ts";

/** All of standard input, as text. */
export async function readInputText(): Promise<string> {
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
  let text = "";
  for (let bytes; (bytes = await stdin.stream.read());) {
    text += decode(bytes);
    if (text.length > MAX_INPUT_LENGTH) throw inputTooLong();
  }
  return text + decode();
}
