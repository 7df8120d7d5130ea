import type { InputState } from "../../ports/pseudoconsole.ts";
import { CONFIRM_MS, type Monitor, type MonitorContext } from "./monitor.ts";
import { NewText, type SentText } from "./new_text.ts";
import type { Pattern } from "./pattern.ts";
import { ScreenText } from "./screen_text.ts";
import { monitorText } from "./text_monitor.ts";

/** Matches that count as old until `matches` is disposed. */
interface Aside {
  readonly matches: DisposableStack;
  readonly precedesEcho: boolean;
}

/**
 * Waits for a match in the app's answer to `sent`.
 *
 * A line that was typed ahead of a shell that is busy or starting has no answer yet, whatever that
 * shell prints. Until its echo shows, a match is put aside. It counts after all if the system then
 * says that the line has been read, and still no echo follows: the reader does not echo.
 */
export function monitorAnswer(
  context: MonitorContext,
  pattern: Pattern,
  sent: SentText,
  inputState: () => Promise<InputState | undefined>,
): Monitor {
  const { screen, clock, scope, attempt } = context;
  const { line } = sent;
  const newText = new NewText(screen, pattern, sent, clock);
  /** The matches that were put aside since the system was last asked. */
  let aside: Aside | undefined;
  let isAsking = false;

  scope.use(screen.onText(() => attempt(() => newText.beforeChange())));
  const monitor = monitorText(context, pattern, {
    scroll: (region) => newText.scroll(region),
    follows: (text) => newText.follows(text),
    look(page, rows) {
      const state = newText.look(page, rows);
      if (state === "no" || !line?.isPending) return state;
      if (!mayCount(aside)) aside = { matches: new DisposableStack(), precedesEcho: line.isUnseen };
      aside!.matches.use(newText.takeAsOld(page));
      if (!isAsking) void askAboutMatches();
      return "no";
    },
  });
  const mayBeUnechoed = () => !scope.disposed && line!.isPending && !line!.isBehindOthers;
  /** Once the echo has begun, what came before it is known to be for earlier input. */
  const mayCount = (held: Aside | undefined) => held && (!held.precedesEcho || line!.isUnseen);
  const isInDoubt = monitor.holdsAtExit;
  monitor.holdsAtExit = () => isInDoubt() || (isAsking && mayBeUnechoed());

  async function askAboutMatches(): Promise<void> {
    isAsking = true;
    for (let held; (held = aside);) {
      aside = undefined;
      if (!mayBeUnechoed() || line!.isUnreadIn(await inputState()) || scope.disposed) continue;
      await new Promise<void>((resolve) => scope.use(clock.after(CONFIRM_MS, resolve)));
      if (!mayBeUnechoed() || !mayCount(held)) continue;
      if (line!.holdsCursor(new ScreenText(screen))) continue;
      line!.isTypeAhead = false;
      for (const each of [held, aside as Aside | undefined]) each?.matches.dispose();
      attempt(() => monitor.decide("yes"));
    }
    isAsking = false;
  }
  return monitor;
}
