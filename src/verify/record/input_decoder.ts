// deno-lint-ignore-file no-control-regex -- the input is made of control sequences
import { decodeKey, type Pressed } from "../../keys/decode_key.ts";
import { PASTE_END, PASTE_START } from "../../keys/encode.ts";
import { CONTROL_KEYS } from "../../keys/fixed_encoding.ts";
import { sequenceAt } from "../../keys/input_scanner.ts";
import { MOUSE_BUTTONS, MOUSE_MODIFIERS, type MouseReport } from "../../keys/mouse.ts";
import type { Size } from "../../support/size.ts";

/** One thing that the user did. */
export type UserInput =
  | Pressed
  | { readonly paste: string }
  | { readonly mouse: MouseReport }
  | { readonly resize: Size };

/** What a terminal sends of its own accord, such as its size in band. No key ends so. */
const REPORT = /^\x1b(?:\[[ -?]+[nty]|[\]P_^X].+)$/s;

/** Whether the pointer has only moved, as it does while the user waits for the app. */
export function isPointerMove(input: UserInput): boolean {
  return "mouse" in input && input.mouse.action === "move";
}

/** Reads what the user did from the input pieces of an `InputScanner`. */
export class InputDecoder {
  #paste: string | undefined;
  /** The first half of a surrogate pair, which has a key record of its own. */
  #half = "";

  *push(text: string): Generator<UserInput> {
    for (let at = 0; at < text.length;) {
      const sequence = sequenceAt(text, at) ?? String.fromCodePoint(text.codePointAt(at)!);
      at += sequence.length;
      if (this.#paste === undefined) yield* this.#read(sequence);
      else if (sequence !== PASTE_END) this.#paste += pastedText(sequence);
      else {
        const paste = this.#paste.replace(/\r\n?/g, "\n").toWellFormed();
        this.#paste = undefined;
        if (paste !== "") yield { paste };
      }
    }
  }

  *#read(sequence: string): Generator<UserInput> {
    const mouse = decodeMouse(sequence);
    if (mouse) return yield { mouse };
    if (REPORT.test(sequence)) return;
    if (sequence === PASTE_START) return void (this.#paste = "");
    for (const pressed of decodeKey(sequence)) {
      if ("key" in pressed) yield pressed;
      else if (/^[\ud800-\udbff]$/.test(pressed.text)) this.#half = pressed.text;
      else {
        yield { text: (this.#half + pressed.text).toWellFormed() };
        this.#half = "";
      }
    }
  }
}

/** An old console host spells the characters of a paste as key records. */
function pastedText(sequence: string): string {
  if (!/^\x1b\[[\d;]*_$/.test(sequence)) return sequence;
  return decodeKey(sequence).map((pressed) =>
    "text" in pressed ? pressed.text : CONTROL_KEYS[pressed.key.at(-1)!] ?? ""
  ).join("");
}

/** Reads a report in the SGR, urxvt or default encoding. A scenario has no sideways wheel. */
function decodeMouse(sequence: string): MouseReport | undefined {
  const numbered = /^\x1b\[(<?)(\d+);(\d+);(\d+)([Mm])$/.exec(sequence);
  if (!numbered && !/^\x1b\[M...$/s.test(sequence)) return undefined;
  const [code, x, y] = numbered
    ? [Number(numbered[2]) - (numbered[1] ? 0 : 32), Number(numbered[3]), Number(numbered[4])]
    : [3, 4, 5].map((at) => sequence.charCodeAt(at) - 32);
  const button = MOUSE_BUTTONS[code & 3];
  const modifiers = MOUSE_MODIFIERS.filter((_, index) => code & (4 << index));
  const place = { column: x - 1, row: y - 1, modifiers };
  if (code & 128 || (code & 66) === 66) return { ...place, action: "move" };
  if (code & 64) return { ...place, action: code & 1 ? "wheel down" : "wheel up" };
  if (code & 32) return { ...place, button, action: button ? "drag" : "move" };
  return { ...place, button, action: button && numbered?.[5] !== "m" ? "press" : "release" };
}
