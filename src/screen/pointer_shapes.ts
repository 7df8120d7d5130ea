import { MAX_STACK_DEPTH } from "./limits.ts";
import { osc } from "./sequences.ts";

/** The mouse pointer's shape (OSC 22), with the stack that kitty keeps of them. */
export class PointerShapes {
  #base = "";
  #pushed: string[] = [];

  apply(data: string): void {
    const [, action, names] = /^([<=>]?)([\w,-]{0,256})$/.exec(data) ?? [];
    if (names === undefined) return;
    if (action === "<") this.#pushed.pop();
    else if (action === ">") this.#pushed = [...this.#pushed, ...names.split(",")];
    else if (this.#pushed.length > 0) this.#pushed[this.#pushed.length - 1] = names;
    else this.#base = names;
    this.#pushed = this.#pushed.slice(-MAX_STACK_DEPTH);
  }

  replay(): string {
    const pushes = this.#pushed.map((name) => osc(`22;>${name}`)).join("");
    return (this.#base && osc(`22;${this.#base}`)) + pushes;
  }

  undo(): string {
    // kitty takes no name for its default. Ghostty needs one, and its default is the text pointer.
    const reset = this.#base && osc("22;text") + osc("22;");
    return osc("22;<").repeat(this.#pushed.length) + reset;
  }
}
