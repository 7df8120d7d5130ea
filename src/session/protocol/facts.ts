import type { SessionActivity } from "../../terminal/activity.ts";

/**
 * What a supervisor knows of its session and keeps off the disk. What is not known is left out. The
 * texts are the app's own, and may hold any character.
 */
export interface SessionFacts {
  readonly title?: string;
  readonly activity: SessionActivity;
  /** The app's own words for its activity. */
  readonly detail?: string;
  /** The last notification, until somebody has been at the session. */
  readonly notice?: string;
  /** Since the app's last output. */
  readonly idleSeconds: number;
  /** As the app has reported it. On another machine, it starts with that one's name and a colon. */
  readonly currentDirectory?: string;
  /** The name of the app or, if that is a shell, of the program that it is running. */
  readonly foreground?: string;
  /** How many terminals are attached. Those that only watch do not count. */
  readonly terminals: number;
}
