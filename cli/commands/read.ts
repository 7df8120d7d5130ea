import { gatherLines, streamLines } from "../../src/session/client/streams.ts";
import { contextOf } from "../context.ts";
import type { Invocation } from "../invocation.ts";
import { reportWarning, stdout } from "../output.ts";
import { recordOf } from "../sessions.ts";

const WHOLE = { min: 0, max: Number.MAX_SAFE_INTEGER, whole: true };

export default async function (invocation: Invocation): Promise<number> {
  const since = invocation.number("since", WHOLE);
  const tail = invocation.number("tail", WHOLE);
  const [follow, json] = [invocation.has("follow"), invocation.has("json")];
  const context = contextOf(invocation);
  const record = await recordOf(context, invocation);
  const batches = streamLines(context, record, { since, tail }, follow);
  if (json && !follow) {
    stdout.line(JSON.stringify(await gatherLines(batches), null, 2));
    return 0;
  }
  for await (const batch of batches) {
    const { text, dropped } = batch;
    if (dropped > 0 && !json) {
      reportWarning(`${dropped === 1 ? "1 line is" : `${dropped} lines are`} no longer kept`);
    }
    if (!(json ? stdout.line(JSON.stringify(batch)) : stdout.write(text))) break;
    await stdout.room();
  }
  return 0;
}
