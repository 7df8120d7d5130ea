// deno-lint-ignore-file no-control-regex -- the input is made of control sequences
import type { Modes } from "../screen/frame.ts";
import { PASTE_END, PASTE_START } from "./encode.ts";
import { EVENT_TYPES, RELEASE } from "./extended_encoding.ts";

/** A paste marker, a mouse report in the default encoding, or any other control sequence. */
const SEQUENCE = /\x1b\[(?:M(?<legacy>[^\x00-\x1f]{3})|(?<fields><?[\d:;]{0,64})(?<final>[@-~]))/g;

/** In a mouse report's button number. */
const MOUSE = { buttonBits: 0b1100_0011, wheel: 64, none: 3 };
/** What the older mouse encodings add to each number. */
const MOUSE_OFFSET = 32;
/** Far more than fingers can hold. A stream of presses with no releases must not fill memory. */
const MAX_HELD = 64;

/** Follows what a terminal sends, in order to end what it leaves unfinished when it goes. */
export class OpenInput {
  #isPasting = false;
  /** The release of each key and button that is down. */
  #releases = new Map<string, { readonly device: "record" | "kitty" | "mouse"; text: string }>();

  get isPasting(): boolean {
    return this.#isPasting;
  }

  /** Takes input that is made of whole sequences. */
  observe(input: string): void {
    for (const { 0: sequence, groups } of input.matchAll(SEQUENCE)) {
      const { legacy, fields, final } = groups!;
      if (sequence === PASTE_START || sequence === PASTE_END) {
        this.#isPasting = sequence === PASTE_START;
      } else if (this.#isPasting) continue;
      else if (legacy) {
        this.#oldMouse(
          legacy.charCodeAt(0),
          (up) => `M${String.fromCharCode(up)}${legacy.slice(1)}`,
        );
      } else if (final === "_") this.#record(fields.split(";"));
      else if (fields.startsWith("<")) this.#sgrMouse(fields.slice(1).split(";"), final === "M");
      else if (final === "M") {
        this.#oldMouse(parseInt(fields), (up) => `${fields.replace(/^\d*/, `${up}`)}M`);
      } else if (/[u~A-FHPQS]/.test(final)) this.#kitty(fields.split(";"), final);
    }
  }

  /** The input that closes an open paste, and then releases what the app knows to be held. */
  close(modes: Modes | undefined): string {
    const isHeard = {
      record: true,
      kitty: ((modes?.kittyFlags ?? 0) & EVENT_TYPES) !== 0,
      mouse: !["none", "x10"].includes(modes?.mouseTracking ?? "none"),
    };
    // Last down, first up, so that a modifier outlasts the key that it was held for.
    const releases = [...this.#releases.values()].reverse().filter(({ device }) => isHeard[device]);
    return (this.#isPasting ? PASTE_END : "") + releases.map(({ text }) => `\x1b[${text}`).join("");
  }

  #set(device: "record" | "kitty" | "mouse", id: unknown, release: string | undefined): void {
    const key = `${device} ${id}`;
    this.#releases.delete(key);
    if (release && this.#releases.size < MAX_HELD) {
      this.#releases.set(key, { device, text: release });
    }
  }

  #record([virtualKey, scanCode = "0", unit = "0", down]: string[]): void {
    const release = `${virtualKey};${scanCode};${unit};0;0;1_`;
    this.#set("record", virtualKey, Number(down) ? release : undefined);
  }

  #kitty([key, modifiers = ""]: string[], final: string): void {
    const code = key.split(":")[0] || "1";
    const isRelease = Number(modifiers.split(":")[1]) === RELEASE;
    this.#set("kitty", code + final, isRelease ? undefined : `${code};1:${RELEASE}${final}`);
  }

  #sgrMouse([code, ...place]: string[], isDown: boolean): void {
    const button = Number(code) & MOUSE.buttonBits;
    if (button & MOUSE.wheel || button === MOUSE.none) return;
    // A drag repeats the button, and so moves the place of its release.
    this.#set("mouse", button, isDown ? `<${[button, ...place].join(";")}m` : undefined);
  }

  /** The encodings before SGR have one release for every button. */
  #oldMouse(code: number, withButton: (code: number) => string): void {
    const button = (code - MOUSE_OFFSET) & MOUSE.buttonBits;
    if (button & MOUSE.wheel) return;
    this.#set(
      "mouse",
      "any",
      button === MOUSE.none ? undefined : withButton(MOUSE.none + MOUSE_OFFSET),
    );
  }
}
