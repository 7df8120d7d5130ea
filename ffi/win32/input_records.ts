// Reads the console's input records as text. With VT input on, the host has already turned keys,
// the mouse and focus into characters. Reading them as bytes instead would damage emoji, and take
// Ctrl+Z for the end of the input.

import type { ConsoleInput } from "../../src/ports/console.ts";
import type { Struct } from "./memory.ts";

export const INPUT_RECORD = { size: 20, down: 4, repeat: 8, key: 10, char: 14, state: 16 };
export const MENU_EVENT = 8;
export const KEY_EVENT = 1;
const WINDOW_BUFFER_SIZE_EVENT = 4;
const VK_MENU = 0x12;
/** No key at all, Space, and the 2 that carries @: how the host spells a NUL. */
const NUL_KEYS = [0, 0x20, 0x32];

export class InputRecordDecoder {
  #highSurrogate = "";

  decode(records: Struct, count: number): Omit<ConsoleInput, "isCut"> {
    let text = this.#highSurrogate;
    let resized = false;
    for (let at = 0; at < count * INPUT_RECORD.size; at += INPUT_RECORD.size) {
      const kind = records.u16(at);
      if (kind === WINDOW_BUFFER_SIZE_EVENT) resized = true;
      if (kind !== KEY_EVENT) continue;
      const key = records.u16(at + INPUT_RECORD.key);
      const char = records.u16(at + INPUT_RECORD.char);
      // A character typed as Alt and digits arrives when Alt is let go.
      const isTyped = records.u32(at + INPUT_RECORD.down)
        ? char !== 0 || NUL_KEYS.includes(key)
        : char !== 0 && key === VK_MENU;
      if (isTyped) {
        text += String.fromCharCode(char).repeat(records.u16(at + INPUT_RECORD.repeat) || 1);
      }
    }
    const last = text.charCodeAt(text.length - 1);
    const whole = last >= 0xd800 && last <= 0xdbff ? text.length - 1 : text.length;
    this.#highSurrogate = text.slice(whole);
    return { text: text.slice(0, whole), resized };
  }
}
