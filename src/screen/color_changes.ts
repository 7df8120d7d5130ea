import { osc } from "./sequences.ts";

/** The commands for the foreground, background, cursor and selection colours. */
const DYNAMIC_COLORS = [10, 11, 12, 17, 19];

/** The same colours as kitty's OSC 21 names them. */
const KITTY_SLOTS = new Map([
  ["foreground", "10"],
  ["background", "11"],
  ["cursor", "12"],
  ["selection_background", "17"],
  ["selection_foreground", "19"],
]);

/** Longer than any colour name or number that terminals accept. */
const COLOR_SPEC = /^[\w#:/. ]{1,64}$/;

/**
 * The colours that a command sets or asks for, each as its slot and the value given. A slot is
 * written as it starts the command: `4;1` is palette entry 1, and `11` the background.
 */
export function colorArguments(command: number, data: string): [slot: string, value: string][] {
  if (command === 4) {
    return [...data.matchAll(/([^;]*);([^;]*);?/g)]
      .filter(([, index]) => /^\d+$/.test(index) && Number(index) < 256)
      .map(([, index, value]) => [`4;${Number(index)}`, value]);
  }
  if (!DYNAMIC_COLORS.includes(command)) return [];
  // Further values go to the following commands' colours.
  return data.split(";", 10).flatMap((value, i) =>
    DYNAMIC_COLORS.includes(command + i) ? [[`${command + i}`, value]] : []
  );
}

/** The palette entries and default colours that an app has changed. */
export class ColorChanges {
  #specs = new Map<string, string>();

  /** The slot's colour as the app wrote it. */
  get(slot: string): string | undefined {
    return this.#specs.get(slot);
  }

  apply(command: number, data: string): void {
    if (command === 21) return this.#applyKitty(data);
    for (const [slot, value] of colorArguments(command, data)) {
      if (COLOR_SPEC.test(value)) this.#specs.set(slot, value);
    }
    if (command === 104) {
      const indexes = data === "" ? Array(256).keys() : data.split(";").map(Number);
      for (const index of indexes) this.#specs.delete(`4;${index}`);
    } else if (command > 100) {
      this.#specs.delete(`${command - 100}`);
    }
  }

  replay(): string {
    return [...this.#specs].map(([slot, spec]) => osc(`${slot};${spec}`)).join("");
  }

  undo(): string {
    return [...this.#specs.keys()]
      .map((slot) => osc(slot.startsWith("4;") ? `10${slot}` : `1${slot}`))
      .join("");
  }

  /** Each part is `key=colour`, or a key alone to reset it. */
  #applyKitty(data: string): void {
    for (const [key, value] of data.split(";").map((part) => part.split("="))) {
      const slot = /^\d+$/.test(key) && Number(key) < 256
        ? `4;${Number(key)}`
        : KITTY_SLOTS.get(key);
      if (slot === undefined) continue;
      if (value === undefined) this.#specs.delete(slot);
      else if (COLOR_SPEC.test(value)) this.#specs.set(slot, value);
    }
  }
}
