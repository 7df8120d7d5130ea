import { Listeners } from "../support/listeners.ts";
import type { Emulator } from "./emulator.ts";
import { ALTERNATE_SCREEN } from "./mode_table.ts";
import type { Registration } from "./xterm.ts";

// The control functions that move the cursor or erase.
const BREAKING_CONTROLS = "\b\t\n\v\f\r";
const BREAKING_ESCAPES = "8DEMc";
const BREAKING_SEQUENCES = "ABCDEFGHIJKLMPXZ`adefru";

/** Reports an emulator's text as it is printed. It costs nothing while nobody listens. */
export class TextReporter {
  #emulator: Emulator;
  #listeners = new Listeners<[text: string]>();
  #hooks: Registration[] = [];

  constructor(emulator: Emulator) {
    this.#emulator = emulator;
  }

  add(listener: (text: string) => void): Disposable {
    if (this.#listeners.size === 0) this.#start();
    const subscription = this.#listeners.add(listener);
    return {
      [Symbol.dispose]: () => {
        subscription[Symbol.dispose]();
        if (this.#listeners.size === 0) this.#stop();
      },
    };
  }

  #start(): void {
    const { parser } = this.#emulator;
    const report = (text: string) => this.#listeners.notify(text);
    const lineBreak = () => (report("\n"), false);
    this.#emulator.onPrint = (codes) => report(fromCodePoints(codes));
    this.#hooks = [
      ...[...BREAKING_CONTROLS].map((character) => parser.hookControl(character, lineBreak)),
      ...[...BREAKING_ESCAPES].map((name) => parser.hookEsc(name, lineBreak)),
      ...[...BREAKING_SEQUENCES].map((name) => parser.hookCsi(name, lineBreak)),
      ...["?h", "?l"].map((name) =>
        parser.hookCsi(
          name,
          (modes) => modes.some((mode) => ALTERNATE_SCREEN.includes(`?${mode}`)) && lineBreak(),
        )
      ),
    ];
  }

  #stop(): void {
    this.#emulator.onPrint = undefined;
    for (const hook of this.#hooks.splice(0)) hook.dispose();
  }
}

function fromCodePoints(codes: Uint32Array): string {
  // In pieces, because each code becomes an argument on the stack.
  const PIECE = 4096;
  let text = "";
  for (let at = 0; at < codes.length; at += PIECE) {
    const piece = new Array<number>(Math.min(codes.length - at, PIECE));
    let bits = 0;
    for (let i = 0; i < piece.length; i++) bits |= piece[i] = codes[at + i];
    // The first is several times slower.
    text += (bits > 0xffff ? String.fromCodePoint : String.fromCharCode).apply(null, piece);
  }
  return text;
}
