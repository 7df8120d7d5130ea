/** For a step that a healthy peer takes at once: connecting, a first message, a commit, dying. */
export const PROMPT_MS = 5000;

/** For a supervisor to appear, and again for it to start the app. A busy host is slow at both. */
export const STARTUP_MS = 30_000;

/** How long a terminal may take no output before the app stops waiting for it. */
export const STALL_MS = 5000;

/** The same while other terminals share the session, and would have to wait too. */
export const SHARED_STALL_MS = 1000;
