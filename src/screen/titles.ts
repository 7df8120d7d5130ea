import { MAX_STACK_DEPTH, MAX_TITLE_LENGTH } from "./limits.ts";
import { CSI, osc } from "./sequences.ts";

/** The window title and the stack of earlier ones. Undefined stands for the terminal's own. */
export class Titles {
  #current: string | undefined;
  #stack: (string | undefined)[] = [];

  get current(): string {
    return this.#current ?? "";
  }

  set(title: string): void {
    this.#current = title.slice(0, MAX_TITLE_LENGTH).toWellFormed();
  }

  push(): void {
    if (this.#stack.push(this.#current) > MAX_STACK_DEPTH) this.#stack.shift();
  }

  pop(): void {
    if (this.#stack.length > 0) this.#current = this.#stack.pop();
  }

  replay(): string {
    return [...this.#stack, this.#current]
      .map((title) => title === undefined ? "" : osc(`2;${title}`))
      .join(`${CSI}22;0t`);
  }

  undo(): string {
    return `${CSI}23;0t`.repeat(this.#stack.length);
  }
}
