import { Monitor, type MonitorContext } from "./monitor.ts";

/**
 * Holds while no cell has changed and nothing has scrolled for `ms`. Silence would not do: many
 * apps paint the same picture again, or move the cursor, on every tick.
 */
export function monitorStillness(context: MonitorContext, ms: number): Monitor {
  const { screen, clock, frames, scope, attempt } = context;
  const monitor = new Monitor(context);
  let fingerprint: string | undefined;
  let hasScrolled = false;
  let changedAt = 0;
  let timer: Disposable | undefined;
  scope.defer(() => timer?.[Symbol.dispose]());
  // Clearing moves the screen into the history, which is no change if the same is painted again.
  scope.use(screen.onScroll((_, erasing) => hasScrolled ||= !erasing));

  const compare = (): void => {
    const current = screen.fingerprint();
    if (current === fingerprint && !hasScrolled) return;
    [fingerprint, hasScrolled, changedAt] = [current, false, clock.now()];
    monitor.decide("no");
  };
  // One timer serves a whole flood: on firing, it sets itself again for what is left.
  const onTimer = (): void => {
    compare();
    const left = changedAt + ms - clock.now();
    timer = left >= 1 ? arm(left) : undefined;
    if (!timer) monitor.decide("yes");
  };
  const arm = (left: number) => clock.after(left, () => frames.whenWhole(() => attempt(onTimer)));

  monitor.check = () => {
    compare();
    if (!monitor.holds) timer ??= arm(ms);
  };
  return monitor;
}
