import { type ListedSession, withInterrupted } from "../../src/session/client/session_info.ts";
import { surveySessions, whyNotAsked } from "../../src/session/client/survey.ts";
import { firstUnreadable } from "../../src/session/store/store.ts";
import { contextOf } from "../context.ts";
import type { Invocation } from "../invocation.ts";
import { asTyped, escapeControls, reportError, reportWarning, stdout } from "../output.ts";
import { sessionTable } from "../session_table.ts";

export default async function (invocation: Invocation): Promise<number> {
  const context = contextOf(invocation);
  const { entries, interrupted, problems } = await context.store.list();
  const isAll = invocation.has("all");
  const sessions = withInterrupted(
    await surveySessions(context, entries),
    isAll ? interrupted : [],
  );
  const warnings = sessions.flatMap(({ id, warnings }) =>
    warnings.map((text) => `session ${id}: ${text.split("\n")[0]}`)
  );

  if (invocation.has("json")) {
    stdout.line(asJson(sessions));
    warnings.forEach(reportWarning);
  } else {
    const unasked = Map.groupBy(entries, ({ record }) => whyNotAsked(context, record));
    unasked.delete(undefined);
    stdout.line([
      ...await sessionTable(sessions, { output: stdout, showsCalls: true }),
      ...warnings.map((text) => `${stdout.style("yellow", "warning:")} ${escapeControls(text)}`),
      ...unasked.entries().map(([why, those]) =>
        stdout.style(
          "dim",
          `No activity from ${those.map(({ record }) => record.id).join(", ")}: ${why}`,
        )
      ),
      ...interrupted.length > 0 ? [mentionInterrupted(interrupted.length, isAll)] : [],
    ].join("\n"));
  }
  for (const { isUnreadable, message } of problems) {
    (isUnreadable ? reportError : reportWarning)(message);
  }
  return firstUnreadable(problems) ? 1 : 0;
}

function mentionInterrupted(count: number, areShown: boolean): string {
  if (areShown) return `To start interrupted sessions again: ${asTyped("dure restart --all")}`;
  const subject = count === 1 ? "1 session was" : `${count} sessions were`;
  return stdout.style("yellow", `${subject} interrupted. See: ${asTyped("dure list --all")}`);
}

/** JSON leaves some characters as they are that would act on a terminal. */
function asJson(sessions: readonly ListedSession[]): string {
  return JSON.stringify(sessions.map(({ warnings: _, ...fields }) => fields), null, 2).replace(
    /[\x7f-\x9f\p{Bidi_Control}]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
