import type { Clock } from "../../ports/clock.ts";
import { formatSize, type Size } from "../../support/size.ts";
import type { TerminalInput } from "../../terminal/input.ts";

/** In UTF-16 units. An app that floods its terminal must not exhaust memory. */
export const MAX_CAST_LENGTH = 64 * 1024 * 1024;

/** A recording in asciicast v2, which asciinema 2 and 3 both play. Each input is a marker in it. */
export class Asciicast {
  #clock: Clock;
  #lines: string[];
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #length = 0;
  #beganMs: number;

  constructor(title: string, { columns, rows }: Size, clock: Clock) {
    const timestamp = Math.floor(clock.wallTime() / 1000);
    this.#lines = [JSON.stringify({ version: 2, width: columns, height: rows, timestamp, title })];
    this.#clock = clock;
    this.#beganMs = clock.now();
  }

  output(chunk: Uint8Array): void {
    const text = this.#decoder.decode(chunk, { stream: true });
    if (text === "" || this.#length > MAX_CAST_LENGTH) return;
    this.#length += this.#add("o", text);
    if (this.#length > MAX_CAST_LENGTH) this.#add("m", "Too much output: the rest is left out");
  }

  step({ label, input }: { label: string; input?: TerminalInput }): void {
    this.#add("m", label);
    if (input && "resize" in input) this.#add("r", formatSize(input.resize));
  }

  /** A marker, since the format has no event for it. */
  exit(code: number): void {
    this.#add("m", `exit ${code}`);
  }

  text(): string {
    return this.#lines.join("\n") + "\n";
  }

  /** Gives the length of the event's line. */
  #add(code: "o" | "m" | "r", data: string): number {
    const seconds = Math.round(this.#clock.now() - this.#beganMs) / 1000;
    const line = JSON.stringify([seconds, code, data]);
    this.#lines.push(line);
    return line.length;
  }
}
