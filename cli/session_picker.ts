import type { Choice } from "../src/console/choice_list.ts";
import { pick } from "../src/console/picker.ts";
import type { Context } from "../src/session/client/context.ts";
import type { SessionInfo } from "../src/session/client/session_info.ts";
import { surveySessions } from "../src/session/client/survey.ts";
import type { SessionRecord } from "../src/session/store/record.ts";
import { escapeControls, stdout } from "./output.ts";
import { needsUser, sessionTable } from "./session_table.ts";
import { measureFor, shorten } from "./text_width.ts";
import { userConsole } from "./user_console.ts";

export interface SessionQuestion {
  readonly question: string;
  /** The session that this terminal is in. */
  readonly from?: SessionRecord;
  /** Why the last choice could not be entered. */
  readonly failure?: string;
}

/** Shows `list`'s table to choose from. Undefined if the user cancels. */
export function pickSession(
  context: Context,
  { question, from, failure }: SessionQuestion,
): Promise<SessionRecord | undefined> {
  return pick({
    console: userConsole(),
    clock: context.host.clock,
    question,
    async load(width) {
      const { entries } = await context.store.list();
      const sessions = await surveySessions(context, entries);
      const [headings, ...lines] = await sessionTable(sessions, { output: stdout, width });
      const choices = await Promise.all(entries.map(async ({ record }, index) => {
        const { note, ...traits } = describe(sessions[index], record.address === from?.address);
        const line = lines[index];
        return {
          ...traits,
          value: record,
          key: record.address,
          line,
          note: await fit(note, width),
        };
      }));
      return { headings, choices, message: await fit(failure?.split("\n")[0], width) };
    },
  });
}

async function fit(text: string | undefined, width: number): Promise<string | undefined> {
  const escaped = text && escapeControls(text);
  return escaped && shorten(escaped, width, "end", await measureFor(escaped));
}

function describe(
  session: SessionInfo,
  isCurrent: boolean,
): Pick<Choice<unknown>, "names" | "searchText" | "note" | "priority"> {
  const { id, name, state, activity, title, foreground, command, notice, detail } = session;
  const directory = session.currentDirectory ?? session.directory;
  const note = isCurrent ? "This terminal is in it" : detail ?? notice;
  return {
    names: [String(id), ...name ? [name] : []],
    searchText: [id, name, state, activity, directory, foreground, ...command, title].join(" "),
    note: note ?? undefined,
    priority: isCurrent ? 0 : needsUser(session) ? 2 : 1,
  };
}
