import { infoOf } from "../../src/session/client/session_info.ts";
import { firstUnreadable } from "../../src/session/store/store.ts";
import type { Invocation } from "../invocation.ts";
import { escapeControls, reportError, reportWarning, stdout } from "../output.ts";
import { sessionTable } from "../session_table.ts";
import { contextOf } from "../sessions.ts";

export default async function (invocation: Invocation): Promise<number> {
  const { entries, problems } = await contextOf(invocation).store.list();
  const sessions = entries.map(infoOf);
  const warnings = sessions.flatMap(({ id, warnings }) =>
    warnings.map((text) => `session ${id}: ${text.split("\n")[0]}`)
  );

  if (invocation.has("json")) {
    stdout.line(JSON.stringify(sessions.map(({ warnings: _, ...fields }) => fields), null, 2));
    warnings.forEach(reportWarning);
  } else {
    const label = stdout.style("yellow", "warning:");
    const notes = warnings.map((text) => `${label} ${escapeControls(text)}`);
    stdout.line([await sessionTable(sessions, Date.now(), stdout), ...notes].join("\n"));
  }
  for (const { isUnreadable, message } of problems) {
    (isUnreadable ? reportError : reportWarning)(message);
  }
  return firstUnreadable(problems) ? 1 : 0;
}
