// An app draws differently in CI, under NO_COLOR and in each terminal that it recognises. A
// scenario must not depend on where dure was started.

import type { Launch } from "../../ports/pseudoconsole.ts";
import type { AppPlan } from "./scenario.ts";

const TERMINAL = { TERM: "xterm-256color", COLORTERM: "truecolor" };

const UNSET = [
  // Colour and size
  "NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE NODE_DISABLE_COLORS COLORFGBG COLUMNS LINES",
  // The terminal that dure itself runs in
  "TERM_PROGRAM TERM_PROGRAM_VERSION TERMINAL_EMULATOR LC_TERMINAL LC_TERMINAL_VERSION VTE_VERSION",
  "WT_SESSION WT_PROFILE_ID ConEmuANSI ConEmuTask KITTY_WINDOW_ID TMUX TMUX_PANE STY ZELLIJ",
  // What libraries take to mean that nobody is watching
  "CI CI_NAME CONTINUOUS_INTEGRATION BUILD_NUMBER RUN_ID GITHUB_ACTIONS GITLAB_CI TF_BUILD",
  "TEAMCITY_VERSION BUILDKITE CIRCLECI TRAVIS APPVEYOR",
].flatMap((names) => names.split(" "));

/** What to change in the inherited environment. The app's `own` variables have the last word. */
export function terminalEnvironment(
  own: AppPlan["variables"] = {},
): Required<Pick<Launch, "variables" | "unset">> {
  const entries = Object.entries<string | null>({ ...TERMINAL, ...own });
  return {
    variables: Object.fromEntries(
      entries.flatMap(([name, value]) => value === null ? [] : [[name, value]]),
    ),
    unset: [...UNSET, ...entries.flatMap(([name, value]) => value === null ? [name] : [])],
  };
}
