import { MAX_INPUT_LENGTH, textTooLong } from "../../src/session/client/session.ts";
import { UsageError } from "../../src/support/errors.ts";
import type { Invocation } from "../invocation.ts";
import { sessionOf } from "../sessions.ts";
import { reportWait, waitOptionsOf } from "../until.ts";

export default async function (invocation: Invocation): Promise<number> {
  const [operand] = invocation.operands;
  const keys = invocation.all("key");
  if (operand === undefined && keys.length === 0) {
    throw invocation.fault("There is nothing to send", "Give TEXT, or --key KEY");
  }
  const options = { ...waitOptionsOf(invocation), keys, paste: invocation.has("paste") };
  await using session = await sessionOf(invocation);
  const text = operand === "-" ? readStandardInput() : operand ?? "";
  return reportWait(await session.send(text, options));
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
    if (text.length > MAX_INPUT_LENGTH) throw textTooLong();
  }
  return text + decode();
}
