/** Those who want to hear of one kind of event. */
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

  notify(...args: Args): void {
    for (const { listener } of this.#entries) listener(...args);
  }
}
