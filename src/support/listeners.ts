/** The listeners for one kind of event. */
export class Listeners<Args extends unknown[] = []> {
  #entries = new Set<{ listener: (...args: Args) => void }>();

  get size(): number {
    return this.#entries.size;
  }

  add(listener: (...args: Args) => void): Disposable {
    const entry = { listener };
    this.#entries.add(entry);
    return { [Symbol.dispose]: () => void this.#entries.delete(entry) };
  }

  /** Adds a listener for the next event only. */
  once(listener: (...args: Args) => void): Disposable {
    const subscription = this.add((...args) => {
      subscription[Symbol.dispose]();
      listener(...args);
    });
    return subscription;
  }

  notify(...args: Args): void {
    for (const { listener } of this.#entries) listener(...args);
  }
}
