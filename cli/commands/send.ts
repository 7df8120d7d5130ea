import { parseKey } from "../../src/keys/chord.ts";
import type { CellPosition } from "../../src/keys/mouse.ts";
import { sendRequest } from "../../src/session/client/wait_options.ts";
import type { SessionInput } from "../../src/terminal/input.ts";
import { readInputText } from "../input_text.ts";
import type { Invocation } from "../invocation.ts";
import { connectionsOf } from "../sessions.ts";
import { performAndReport, waitOptionsOf } from "../until.ts";

export default async function (invocation: Invocation): Promise<number> {
  const options = { ...waitOptionsOf(invocation), paste: invocation.has("paste") };
  const given = inputsOf(invocation);
  // A mistake is reported before standard input is read, which may take for ever.
  sendRequest(given, options);
  const connections = await connectionsOf(invocation);
  const inputs = await Promise.all(
    given.map(async (each) =>
      "text" in each && each.text === "-" ? { text: await readInputText() } : each
    ),
  );
  return await performAndReport(invocation, connections, sendRequest(inputs, options));
}

/** The texts, keys and uses of the mouse, in the order given. */
export function inputsOf(invocation: Invocation): SessionInput[] {
  const inputs = invocation.inOrder([undefined, "key", "enter", "click", "scroll"])
    .map(({ flag, value }): SessionInput => {
      if (flag === undefined) return { text: value };
      if (flag === "click") return { click: placeOf(value) };
      if (flag !== "scroll") return { key: flag === "enter" ? "Enter" : parseKey(value) };
      if (/^[-+]?\d+$/.test(value)) return { scroll: Number(value) };
      throw invocation.fault(
        `--scroll takes a whole number, not ${JSON.stringify(value)}`,
        "Give the notches to turn the wheel down, or a negative number for up",
      );
    });
  if (inputs.length === 0) {
    throw invocation.fault(
      "There is nothing to send",
      "Give TEXT, --key KEY, --enter, --click or --scroll",
    );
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

function placeOf(text: string): string | CellPosition {
  const [, column, row] = /^(\d+),(\d+)$/.exec(text) ?? [];
  return column === undefined ? text : { column: Number(column), row: Number(row) };
}
