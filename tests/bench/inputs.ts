// Everything that is typed or printed, made from a seed.

const HOME_AND_CLEAR = "\x1b[0m\x1b[H\x1b[J";
const LARGE_WRITE_LENGTH = 32_768;

export class Inputs {
  #state;

  constructor(seed) {
    this.#state = seed;
  }

  /** From `min` to `max`, both included. */
  between(min, max) {
    this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
    return min + Math.floor(this.#state / 2 ** 32 * (max - min + 1));
  }

  letters(length, first = 0x61, last = 0x7a) {
    return String.fromCharCode(...Array.from({ length }, () => this.between(first, last)));
  }

  /** Words that fill exactly `width` cells, each passed through `dress`. */
  words(width, dress = (word) => word) {
    const words = [];
    for (let left = width; left > 0;) {
      const length = left <= 10 ? left : this.between(2, 8);
      words.push(dress(this.letters(length)));
      left -= length + 1;
    }
    return words.join(" ");
  }

  colouredWords(width) {
    const byte = () => this.between(0, 255);
    const colours = [
      () => `1;3${this.between(1, 7)}`,
      () => `38;5;${byte()}`,
      () => `38;2;${byte()};${byte()};${byte()}`,
    ];
    return this.words(width, (word) => `\x1b[${colours[this.between(0, 2)]()}m${word}\x1b[0m`);
  }

  /** Lines of one of the {@link FLOODS}, until there are enough of them or of their bytes. */
  lines(kind, size, { count = Infinity, bytes = Infinity }) {
    const lines = [];
    for (let total = 0; lines.length < count && total < bytes; total += byteLength(lines.at(-1))) {
      lines.push(FLOODS[kind](this, size, lines.length));
    }
    return lines;
  }
}

/** How each kind of flood makes its next line. */
export const FLOODS = {
  "short lines": (inputs) => `${inputs.words(inputs.between(5, 40))}\r\n`,
  "long lines": (inputs, { columns }) => `${inputs.words(columns - 2)}\r\n`,
  "colour": (inputs, { columns }) => `${inputs.colouredWords(inputs.between(20, columns - 2))}\r\n`,
  "CJK": (inputs, { columns }) =>
    `${inputs.letters(inputs.between(10, columns / 2 - 1), 0x4e00, 0x9fa5)}\r\n`,
  "redraws": (inputs, { columns, rows }, index) =>
    `\x1b[${index % rows + 1}H${inputs.colouredWords(columns - 2)}`,
};

/** The writes of a flood that starts on a blank screen, one for each line. */
export function lineWrites(lines) {
  return [HOME_AND_CLEAR, ...lines];
}

/** The same, cut as a buffered stream cuts it: anywhere, the inside of a sequence included. */
export function largeWrites(lines) {
  return lineWrites(lines).join("").match(new RegExp(`[^]{1,${LARGE_WRITE_LENGTH}}`, "g"));
}

export function byteLength(text) {
  return new TextEncoder().encode(text).length;
}
