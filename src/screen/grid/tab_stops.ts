/** The distance between a fresh terminal's tab stops. */
export const TAB_WIDTH = 8;

/** The columns that a tab stops at, for a screen of any width. */
export class TabStops {
  #hasDefaults = true;
  #changes = new Map<number, boolean>();

  has(column: number): boolean {
    return this.#changes.get(column) ?? (this.#hasDefaults && column % TAB_WIDTH === 0);
  }

  set(column: number, isStop: boolean): void {
    this.#changes.set(column, isStop);
  }

  /** Leaves the default stops, or none at all. */
  reset(hasDefaults: boolean): void {
    this.#hasDefaults = hasDefaults;
    this.#changes.clear();
  }
}

/** Where a tab leads on a terminal with the default stops. */
export function nextDefaultStop(column: number, width: number): number {
  return Math.min(column - column % TAB_WIDTH + TAB_WIDTH, width - 1);
}
