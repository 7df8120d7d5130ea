import { parseKey } from "../../src/keys/chord.ts";
import { sendRequest } from "../../src/session/client/wait_options.ts";
import { UsageError } from "../../src/support/errors.ts";
import { inputTooLong, type KeyboardInput, MAX_INPUT_LENGTH } from "../../src/terminal/input.ts";
import type { Invocation } from "../invocation.ts";
import { connectionsOf } from "../sessions.ts";
import { performAndReport, waitOptionsOf } from "../until.ts";

export default async function (invocation: Invocation): Promise<number> {
  const options = { ...waitOptionsOf(invocation), paste: invocation.has("paste") };
  const given = inputsOf(invocation);
  // A mistake is reported before standard input is read, which may take for ever.
  sendRequest(given, options);
  const connections = await connectionsOf(invocation);
  const inputs = given.map((each) =>
    "text" in each && each.text === "-" ? { text: readStandardInput() } : each
  );
  return await performAndReport(invocation, connections, sendRequest(inputs, options));
}

/** The texts and keys, in the order given. */
export function inputsOf(invocation: Invocation): KeyboardInput[] {
  const inputs = invocation.inOrder([undefined, "key", "enter"]).map((
    { flag, value },
  ): KeyboardInput =>
    flag === undefined ? { text: value } : { key: flag === "enter" ? "Enter" : parseKey(value) }
  );
  if (inputs.length === 0) {
    throw invocation.fault("There is nothing to send", "Give TEXT, --key KEY or --enter");
  }
  // Typed one after the other, `ls Enter` or `echo hi` would run together.
  const stray = inputs.find((each, at) => at > 0 && "text" in each && "text" in inputs[at - 1]);
  if (stray && "text" in stray) {
    throw invocation.fault(
      `Unexpected argument ${JSON.stringify(stray.text)}`,
      "Put all of the text in quotes, and each key after --key",
    );
  }
  if (invocation.operands.filter((text) => text === "-").length > 1) {
    throw invocation.fault("Standard input can be sent only once");
  }
  return inputs;
}

function readStandardInput(): string {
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
