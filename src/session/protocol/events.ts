// What a supervisor reports of its session, in the order that it happens.

import * as z from "zod/mini";
import type { CommandEvent } from "../../terminal/prompt_tracker.ts";

/** Something that happened in a session. */
export type SessionHappening =
  /** A terminal took the session, or left it. */
  | { readonly type: "attached" | "detached" }
  | { readonly type: "title"; readonly title: string }
  | CommandEvent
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
    z.object({ type: z.literal("exited"), exitCode: z.number() }),
    z.object({ type: z.literal("dropped"), count: z.number() }),
  ]);
}
