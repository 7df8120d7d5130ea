import { MAX_LINK_LENGTH, MAX_LINKS_LENGTH } from "./limits.ts";

/** What an entry costs beyond its text, so that short links are bounded in number too. */
const ENTRY_LENGTH = 64;

/** Numbers hyperlinks, each written `parameters;target`, so that a cell need only hold a number. */
export class Links {
  #ids = new Map<string, number>();
  #links = new Map<number, string>();
  #length = 0;
  #lastId = 0;

  get(id: number): string | undefined {
    return this.#links.get(id);
  }

  /** Gives 0, which is no link, for one without a target or past the limit. */
  idOf(link: string): number {
    if (link.length > MAX_LINK_LENGTH || !/;./.test(link)) return 0;
    let id = this.#ids.get(link);
    if (id === undefined) {
      this.#length += link.length + ENTRY_LENGTH;
      if (this.#length > MAX_LINKS_LENGTH) this.#forgetOldest();
      this.#links.set(id = ++this.#lastId, link);
    }
    // Inserted anew, so that the map stays in order of use.
    this.#ids.delete(link);
    this.#ids.set(link, id);
    return id;
  }

  /** Frees a tenth at a time: finding a map's first entry gets slower with each one deleted. */
  #forgetOldest(): void {
    for (const [link, id] of this.#ids) {
      if (this.#length <= MAX_LINKS_LENGTH * 0.9) return;
      this.#ids.delete(link);
      this.#links.delete(id);
      this.#length -= link.length + ENTRY_LENGTH;
    }
  }
}
