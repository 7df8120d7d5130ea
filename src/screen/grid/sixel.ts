import type { Grid } from "../grid.ts";

/** The size of a cell in pixels, as the console host takes it to be on any terminal. */
export const CELL_PIXELS = { width: 10, height: 20 } as const;

/** The height of a pixel, by the image's first parameter. */
const ASPECT_RATIOS = [2, 2, 5, 3, 3, 2, 2];

/** Longer than any raster attributes that make sense. */
const MAX_ATTRIBUTES_LENGTH = 64;

/** Measures a sixel image as it comes, to leave the room for it that the console host leaves. */
export class SixelImage {
  #grid: Grid;
  #regionHeight: number;
  /** The height of a band of six pixels. */
  #band: number;
  /** The tallest that bands have been since the last graphics new line. */
  #tallest: number;
  /** How far down the current band starts. */
  #top = 0;
  /** From there to the bottom margin, once the screen has scrolled. */
  #room: number;
  #scrolls = 0;
  /** The start of raster attributes that the last piece ended in. */
  #unfinished = "";

  constructor(grid: Grid, aspect: number) {
    const { top, bottom } = grid.margins;
    this.#grid = grid;
    this.#regionHeight = (bottom - top + 1) * CELL_PIXELS.height;
    this.#room = (bottom - grid.y + 1) * CELL_PIXELS.height;
    this.#band = this.#tallest = 6 * (ASPECT_RATIOS[aspect] ?? 1);
  }

  add(piece: string): void {
    const data = this.#unfinished + piece;
    this.#unfinished = "";
    for (const { 0: command, index } of data.matchAll(/-|"[\d;]*/g)) {
      if (command === "-") this.#nextBand();
      else if (index + command.length < data.length) this.#setAspect(command);
      else this.#unfinished = command.slice(0, MAX_ATTRIBUTES_LENGTH);
    }
  }

  /** Scrolls as far as the image needs, and moves the cursor to the row of its last band. */
  finish(): void {
    const grid = this.#grid;
    const { x, y, margins: { bottom } } = grid;
    if (grid.modes.fixedImages || !grid.isBetweenSides || y > bottom) return;
    this.#makeRoom();
    for (let i = 0; i < this.#scrolls; i++) {
      grid.place(x, bottom);
      grid.lineFeed(false);
    }
    const row = y - this.#scrolls + Math.floor(this.#top / CELL_PIXELS.height);
    if (row !== grid.y) grid.place(x, row);
  }

  #setAspect(attributes: string): void {
    const [height, width] = attributes.slice(1).split(";").map(Number);
    if (!width) return;
    const ratio = Math.min(Math.ceil(height / width), Math.floor(this.#regionHeight / 6));
    this.#band = 6 * Math.max(ratio, 1);
    this.#tallest = Math.max(this.#tallest, this.#band);
  }

  #nextBand(): void {
    this.#makeRoom();
    this.#top += this.#band;
    this.#room -= this.#band;
  }

  #makeRoom(): void {
    if (this.#tallest > this.#room) {
      while (this.#room < this.#regionHeight && this.#tallest >= this.#room) {
        this.#scrolls++;
        this.#room += CELL_PIXELS.height;
      }
    }
    this.#tallest = this.#band;
  }
}
