import type { InputState } from "../../ports/pseudoconsole.ts";
import { CONFIRM_MS, type Monitor, type MonitorContext } from "./monitor.ts";
import { NewText, type SentText } from "./new_text.ts";
import type { Pattern } from "./pattern.ts";
import { ScreenText } from "./screen_text.ts";
import { monitorText } from "./text_monitor.ts";

/** How many times {@link CONFIRM_MS} an editor that is slow to show a line gets to draw on. */
const DRAWING_TURNS = 8;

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
  /** The matches that the system is being asked about, and those put aside since. */
  let asked: DisposableStack | undefined;
  let aside: DisposableStack | undefined;
  let isAsking = false;
  /** Whether any were put aside before the echo began. */
  let hasEarlyMatches = false;

  scope.use(screen.onText(() => attempt(() => newText.beforeChange())));
  const monitor = monitorText(context, pattern, {
    scroll: (region) => newText.scroll(region),
    follows: (text) => newText.follows(text),
    look(page, rows) {
      let state = newText.look(page, rows);
      if (!line) return state;
      if (hasEarlyMatches && !line.isUnseen) {
        hasEarlyMatches = false;
        asked = aside = undefined;
        if (state !== "yes" && line.look(page)) state = newText.reconsider(page, rows);
      }
      const mayBeRedrawn = line.mayBeRedrawn(page);
      if (state === "no") return state;
      if (line.isBeingEdited(page)) {
        // PSReadLine leaves its list on the screen when it accepts a line that is too tall.
        newText.takeAsOld(page, "passing");
        return "no";
      }
      if (!line.isPending) return mayBeRedrawn ? "maybe" : state;
      hasEarlyMatches ||= line.isUnseen;
      (aside ??= new DisposableStack()).use(
        newText.takeAsOld(page, line.isUnseen ? "doubtful" : "passing"),
      );
      if (!isAsking) void askAboutMatches();
      return "no";
    },
  });
  const mayBeUnechoed = () =>
    !scope.disposed && asked !== undefined && line!.isPending && !line!.isBehindOthers;
  const pause = () => new Promise<void>((resolve) => scope.use(clock.after(CONFIRM_MS, resolve)));
  const isDrawing = () => mayBeUnechoed() && line!.mayShowSoon(new ScreenText(screen));
  if (line) scope.defer(() => void (line.isAnswered ||= monitor.hasHeld));
  const isInDoubt = monitor.holdsAtExit;
  monitor.holdsAtExit = () => isInDoubt() || (isAsking && mayBeUnechoed());

  async function askAboutMatches(): Promise<void> {
    isAsking = true;
    while (aside) {
      [asked, aside] = [aside, undefined];
      if (!mayBeUnechoed() || line!.isUnreadIn(await inputState()) || scope.disposed) continue;
      await pause();
      for (let turn = 0; turn < DRAWING_TURNS && isDrawing(); turn++) await pause();
      const page = new ScreenText(screen);
      if (!mayBeUnechoed() || line!.holdsCursor(page) || line!.mayHaveBegun(page)) continue;
      line!.isTypeAhead = false;
      for (const matches of [asked, aside as DisposableStack | undefined]) matches?.dispose();
      attempt(() => monitor.decide("yes"));
    }
    asked = undefined;
    isAsking = false;
  }
  return monitor;
}
