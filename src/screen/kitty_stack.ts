import { MAX_STACK_DEPTH } from "./limits.ts";
import { CSI } from "./sequences.ts";

/** One screen's stack of kitty keyboard flags. */
export class KittyStack {
  /** The first entry is what applies before any push. */
  #entries = [0];

  get flags(): number {
    return this.#entries[this.#entries.length - 1];
  }

  push(flags: number): void {
    if (this.#entries.push(flags) > MAX_STACK_DEPTH + 1) this.#entries.splice(1, 1);
  }

  pop(count: number): void {
    if (count < this.#entries.length) this.#entries.length -= count;
    else this.#entries = [0];
  }

  /** @param how 2 adds the flags, 3 removes them, anything else replaces them. */
  change(flags: number, how: number): void {
    const changed = how === 2 ? this.flags | flags : how === 3 ? this.flags & ~flags : flags;
    this.#entries[this.#entries.length - 1] = changed;
  }

  /** Builds this stack on a terminal whose own is empty. */
  replay(): string {
    const [base, ...pushed] = this.#entries;
    return (base ? `${CSI}=${base};1u` : "") + pushed.map((flags) => `${CSI}>${flags}u`).join("");
  }

  /** Empties a terminal's copy of this stack. */
  undo(): string {
    const depth = this.#entries.length - 1;
    // A full stack may have dropped entries that a terminal with a deeper one still holds.
    const pops = depth === MAX_STACK_DEPTH ? 9999 : depth;
    return (pops ? `${CSI}<${pops}u` : "") + (this.#entries[0] ? `${CSI}=0;1u` : "");
  }
}
