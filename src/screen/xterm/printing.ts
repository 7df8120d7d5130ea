import { MAX_CELL_LENGTH } from "../limits.ts";
import { isWide } from "./cells.ts";
import {
  AFTER_NARROW,
  BG_EXTENDED,
  type Buffer,
  type Core,
  EMPTY,
  SPACE,
  WIDTH_SHIFT,
  WORDS,
} from "./internals.ts";

/** Every printable character below this is one column wide. */
const FIRST_COMBINING = 0x300;

/**
 * Puts a fast path and the handling of combining marks in front of xterm.js's printing. It gets the
 * rest one character at a time, since its repairs to cut wide characters depend on where a run ends.
 */
export function printer(core: Core): (codes: Uint32Array, start: number, end: number) => void {
  const print = core._inputHandler.print.bind(core._inputHandler);
  return (codes, start, end) => {
    const { buffer } = core._bufferService;
    for (let at = start; (at = copyPlainText(core, codes, at, end)) < end; at++) {
      const width = core.unicodeService.wcwidth(codes[at]);
      if (width === 0) {
        addMark(buffer, codes[at]);
        continue;
      }
      // Without autowrap, xterm.js would overwrite half of a wide character at the edge.
      if (!core.coreService.decPrivateModes.wraparound) {
        buffer.x = Math.min(buffer.x, core.cols - width);
      }
      print(codes, at, at + 1);
    }
  };
}

/** The common case: narrow text over narrow cells, within one row. Returns where that ends. */
function copyPlainText(core: Core, codes: Uint32Array, start: number, end: number): number {
  const { fg, bg } = core._inputHandler._curAttrData;
  if (bg & BG_EXTENDED || core._charsetService.charset || core.coreService.modes.insertMode) {
    return start;
  }
  const { buffer } = core._bufferService;
  const cells = buffer.lines.get(buffer.ybase + buffer.y)._data;
  const stop = Math.min(end, start + core.cols - buffer.x);
  let at = start;
  for (let word = buffer.x * WORDS; at < stop; at++, word += WORDS) {
    const code = codes[at];
    if (cells[word] >> WIDTH_SHIFT !== 1) break;
    if (code >= FIRST_COMBINING && core.unicodeService.wcwidth(code) !== 1) break;
    cells[word] = code | EMPTY;
    cells[word + 1] = fg;
    cells[word + 2] = bg;
  }
  buffer.x += at - start;
  if (at > start) core._inputHandler._parser.precedingJoinState = AFTER_NARROW;
  return at;
}

/** xterm.js would give a mark a column of its own whenever a sequence came just before it. */
function addMark({ lines, ybase, x, y }: Buffer, code: number): void {
  if (x === 0) return;
  const line = lines.get(ybase + y);
  const column = x > 1 && isWide(line, x - 2) ? x - 2 : x - 1;
  if (!line.hasContent(column)) line._data[column * WORDS] = SPACE;
  const length = line.getString(column).length + (code > 0xffff ? 2 : 1);
  if (length <= MAX_CELL_LENGTH) line.addCodepointToCell(column, code, 0);
}
