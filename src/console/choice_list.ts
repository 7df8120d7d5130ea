/** One line that the user can choose. No text may hold a control character, other than for styles. */
export interface Choice<T> {
  readonly value: T;
  /** The same for this choice in each version of the list. */
  readonly key: string;
  readonly line: string;
  /** Typing one of these whole selects it, whatever else matches. */
  readonly names: readonly string[];
  /** All that the filter looks at. */
  readonly searchText: string;
  /** Shown while it is selected. */
  readonly note?: string;
  /** The highest is selected at first. */
  readonly priority: number;
}

/** A filter and a selection over choices that may change meanwhile. */
export class ChoiceList<T> {
  #all: readonly Choice<T>[] = [];
  #filter = "";
  #selectedKey: string | undefined;

  /** Those that have every word of the filter in them, in any letter case. */
  get shown(): Choice<T>[] {
    const words = this.#filter.toLowerCase().split(" ");
    return this.#all.filter(({ searchText }) =>
      words.every((word) => searchText.toLowerCase().includes(word))
    );
  }

  /** If the selected choice goes, none takes its place: Enter may already be on its way. */
  get selected(): Choice<T> | undefined {
    return this.shown.find(({ key }) => key === this.#selectedKey);
  }

  get filter(): string {
    return this.#filter;
  }

  set filter(text: string) {
    this.#filter = text;
    this.#selectBest();
  }

  replace(choices: readonly Choice<T>[]): void {
    this.#all = choices;
    if (this.#selectedKey === undefined) this.#selectBest();
  }

  move(lines: number): void {
    const { shown, selected } = this;
    const index = selected ? shown.indexOf(selected) + lines : 0;
    this.#selectedKey = shown[Math.min(Math.max(index, 0), shown.length - 1)]?.key;
  }

  #selectBest(): void {
    const typed = this.#filter.trim().toLowerCase();
    const shown = this.shown.sort((a, b) => b.priority - a.priority);
    const named = shown.find(({ names }) => names.some((name) => name.toLowerCase() === typed));
    this.#selectedKey = (named ?? shown[0])?.key;
  }
}
