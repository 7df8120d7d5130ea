import { type Keystroke, SHIFT } from "./chord.ts";

/** The printable keys of a US keyboard, row by row, with the scan code of each row's first. */
const ROWS = [
  { scanCode: 2, plain: "1234567890-=", shifted: "!@#$%^&*()_+" },
  { scanCode: 16, plain: "qwertyuiop[]", shifted: "QWERTYUIOP{}" },
  { scanCode: 30, plain: "asdfghjkl;'`", shifted: 'ASDFGHJKL:"~' },
  { scanCode: 43, plain: "\\zxcvbnm,./", shifted: "|ZXCVBNM<>?" },
  { scanCode: 57, plain: " ", shifted: " " },
];

/** The physical press behind a printable keystroke: Control+_ is Control, Shift and the - key. */
export interface Press {
  /** What the key prints without Shift. */
  readonly plain: string;
  /** What it prints with the Shift state of this press. */
  readonly printed: string;
  readonly modifiers: number;
  readonly scanCode: number;
}

/** Undefined for a key that prints nothing. */
export function pressOf({ character, modifiers }: Keystroke): Press | undefined {
  if (character === undefined) return undefined;
  for (const { scanCode, plain, shifted } of ROWS) {
    const index = Math.max(plain.indexOf(character), shifted.indexOf(character));
    if (index < 0) continue;
    const held = plain[index] === character ? modifiers : modifiers | SHIFT;
    return {
      plain: plain[index],
      printed: held & SHIFT ? shifted[index] : plain[index],
      modifiers: held,
      scanCode: scanCode + index,
    };
  }
  return undefined;
}

/** The ASCII control character that Control makes of `printed`, if there is one. */
export function controlCharacter(printed: string): string | undefined {
  return /[ @-_a-z]/.test(printed) ? String.fromCharCode(printed.charCodeAt(0) & 0x1f) : undefined;
}
