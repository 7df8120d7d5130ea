// What a supervisor reports of its session, in the order that it happens.

import * as z from "zod/mini";
import { ACTIVITIES, type SessionActivity } from "../../terminal/activity.ts";
import type { CommandEvent } from "../../terminal/prompt_tracker.ts";

/** Something that happened in a session. */
export type SessionHappening =
  /** A terminal took the session, or left it. */
  | { readonly type: "attached" | "detached" }
  | { readonly type: "title"; readonly title: string }
  | CommandEvent
  /** `detail` is the app's own words for it. */
  | { readonly type: "activity"; readonly activity: SessionActivity; readonly detail?: string }
  /** A desktop notification, or a bell, which has neither a title nor a body. */
  | { readonly type: "notification"; readonly title: string; readonly body: string }
  /** The app ended. The session stays until it is collected. */
  | { readonly type: "exited"; readonly exitCode: number }
  /** The reader fell behind, and this many events are missing here. */
  | { readonly type: "dropped"; readonly count: number };

export function happeningSchema(): z.ZodMiniType<SessionHappening> {
  return z.union([
    z.object({ type: z.enum(["attached", "detached"]) }),
    z.object({ type: z.literal("title"), title: z.string() }),
    z.object({ type: z.literal("command"), command: z.optional(z.string()) }),
    z.object({
      type: z.literal("finished"),
      command: z.optional(z.string()),
      exitCode: z.optional(z.number()),
    }),
    z.object({
      type: z.literal("activity"),
      activity: z.enum(ACTIVITIES),
      detail: z.optional(z.string()),
    }),
    z.object({ type: z.literal("notification"), title: z.string(), body: z.string() }),
    z.object({ type: z.literal("exited"), exitCode: z.number() }),
    z.object({ type: z.literal("dropped"), count: z.number() }),
  ]);
}
