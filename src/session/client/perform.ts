// Sending and waiting, in the words of whichever protocol version a session speaks.

import { DureError, TimeoutError } from "../../support/errors.ts";
import { describeUntil, type Until } from "../../terminal/condition.ts";
import { isTyped, lengthOfInputs, textOfInput } from "../../terminal/input.ts";
import type { WaitOutcome } from "../../terminal/request.ts";
import { FIRST_PROTOCOL_VERSION, type Message } from "../protocol/messages.ts";
import type { SessionRecord } from "../store/record.ts";
import { requireProtocol, tooOld } from "./connect.ts";
import type { Requests } from "./requests.ts";

export type ScriptRequest = Omit<Message<"perform">, "type" | "request">;

/** How a send or a wait ended. */
export interface WaitReport {
  readonly outcome: WaitOutcome;
  /** The condition that held. */
  readonly condition?: Until;
  readonly screen: string;
  /** The app's status if it had ended by then, or after a prompt the last command's, if known. */
  readonly exitCode?: number;
  /** How many older lines the history had dropped, if the screen comes with it. */
  readonly dropped?: number;
  /** What the mouse was waiting for when time ran out. */
  readonly awaited?: string;
}

export async function perform(
  requests: Requests,
  record: SessionRecord,
  request: ScriptRequest,
  signal?: AbortSignal,
): Promise<WaitReport> {
  if (request.until.some((each) => "activity" in each)) {
    requireProtocol(record, 102, "wait for an activity");
  }
  const { outcome, screen = "", exitCode, lastStatus, dropped, awaited } =
    record.protocolVersion === FIRST_PROTOCOL_VERSION
      ? await drive(requests, record, request, signal)
      : await requests.ask({ type: "perform", ...request }, { signal });
  if (!outcome) throw new DureError(`Session ${record.id} did not say how the request ended`);
  const index = outcome.kind === "met" ? outcome.index : undefined;
  const condition = index === undefined ? undefined : request.until[index];
  const status = condition && "prompt" in condition ? lastStatus : exitCode;
  return { outcome, condition, screen, exitCode: status, dropped, awaited };
}

/** Why a request that was not met has failed. */
export function errorOfReport(
  id: number,
  { inputs, until, settleMs, timeoutMs = 0 }: ScriptRequest,
  { outcome, screen, exitCode, awaited: aim }: WaitReport,
): DureError | undefined {
  if (outcome.kind === "met") return undefined;
  const awaited = describeUntil(until) +
    (settleMs ? ` on a screen that is still for ${settleMs / 1000} s` : "");
  if (outcome.kind === "exited") {
    const when = outcome.tookInput ? `while waiting for ${awaited}` : "so it takes no input";
    return new DureError(
      `The app has exited with status ${exitCode}, ${when}\n` +
        `See its last output with "dure peek ${id}", or collect it with "dure wait ${id} --until-exit"`,
    );
  }
  const total = lengthOfInputs(inputs);
  const what = outcome.typed === undefined && until.length > 0
    ? awaited
    : "the app to take the input" +
      (outcome.typed !== undefined && total > 0
        ? `, having typed ${outcome.typed} of ${total} characters`
        : "");
  return new TimeoutError(
    `Timed out after ${timeoutMs / 1000} s waiting for ${aim ?? what}`,
    screen,
  );
}

/** For a supervisor of dure 0.1, which takes a text, then keys, and one condition in a request. */
async function drive(
  requests: Requests,
  record: SessionRecord,
  { inputs, until, onlyNew, settleMs, timeoutMs, print }: ScriptRequest,
  signal?: AbortSignal,
): Promise<Partial<Message<"done">>> {
  const parts: Pick<Message<"drive">, "text" | "paste" | "keys">[] = [];
  if (!inputs.every(isTyped)) throw tooOld(record, "use the mouse");
  for (const input of inputs) {
    if ("key" in input && parts.length > 0) parts.at(-1)!.keys.push([...input.key]);
    else {
      const keys = "key" in input ? [[...input.key]] : [];
      parts.push({ text: textOfInput(input), paste: "paste" in input, keys });
    }
  }
  const looksForText = until.some((each) => !("exit" in each || "idleMs" in each));
  const lacking = until.some((each) => "prompt" in each)
    ? "wait for a prompt"
    : until.length > 1
    ? "wait for several conditions"
    : settleMs
    ? "wait for the screen to settle"
    : onlyNew && looksForText && parts.length === 0 && "wait for new text without sending any";
  if (lacking) throw tooOld(record, lacking);

  const last = parts.pop() ?? { text: "", paste: false, keys: [] };
  try {
    for (const part of parts) {
      await requests.ask({ type: "drive", ...part, timeoutMs, print: false }, { signal });
    }
    const request = { type: "drive", ...last, until: until[0], timeoutMs, print } as const;
    const { screen, exitCode } = await requests.ask(request, { signal });
    return { outcome: { kind: "met", index: until.length > 0 ? 0 : undefined }, screen, exitCode };
  } catch (error) {
    if (error instanceof TimeoutError) {
      return { outcome: { kind: "timeout" }, screen: error.screen };
    }
    const message = error instanceof DureError ? error.message : "";
    const [, status, when] = /^The app has exited with status (\d+), (\w+)/.exec(message) ?? [];
    if (status === undefined) throw error;
    return { outcome: { kind: "exited", tookInput: when === "while" }, exitCode: Number(status) };
  }
}
