import { MAX_REPEAT } from "../limits.ts";
import { hasText } from "./cells.ts";
import type { Core } from "./internals.ts";

/**
 * Bounds xterm.js's work, and mends it where it differs from the console host.
 *
 * @param retireRow Scrolls the top row of a screen that is being cleared into the history.
 */
export function correct(core: Core, retireRow: () => void): void {
  boundCounts(core);
  correctErasing(core, retireRow);
  correctOriginMode(core);
  unwrapRowsPushedDown(core);
  // Its link service keeps a marker for each linked row, and updates them all on every scroll.
  core._oscLinkService.addLineToLink = () => {};
  // It lets these change the character set in use. They concern only 8-bit text, never UTF-8.
  const { _parser: parser } = core._inputHandler;
  for (const final of "@G") parser.registerEscHandler({ intermediates: "%", final }, () => true);
  for (const final of "|}~") parser.registerEscHandler({ final }, () => true);
}

/** xterm.js loops once for each unit of these counts, which may be two billion. */
function boundCounts(core: Core): void {
  const bound = (finals: string, limit: () => number) => {
    for (const final of finals) {
      core._inputHandler._parser.registerCsiHandler({ final }, ({ params }) => {
        params[0] = Math.min(params[0], limit());
        return false;
      });
    }
  };
  bound("LMT", () => core.rows);
  bound("IZ", () => core.cols);
  bound("b", () => MAX_REPEAT);
}

function correctErasing(core: Core, retireRow: () => void): void {
  const handler = core._inputHandler;
  for (const prefix of ["", "?"]) {
    handler._parser.registerCsiHandler({ prefix, final: "J" }, ({ params }) => {
      const { buffer } = core._bufferService;
      const selective = prefix === "?";
      if (params[0] === 2 && !selective && buffer === core.buffers.normal) {
        scrollAway(core, retireRow);
      }
      if (params[0] !== 1 || buffer.x < core.cols - 1) return false;
      // From the last column, xterm.js unwraps a row of the history, or throws if there is none.
      const { x } = buffer;
      handler.eraseInLine({ params: [2] }, selective);
      buffer.x = 0;
      handler.eraseInDisplay({ params: [1] }, selective);
      buffer.x = x;
      return true;
    });
  }
}

/** The console host, like tmux, moves a screen that is cleared into the history. */
function scrollAway(core: Core, retireRow: () => void): void {
  const buffer = core.buffers.normal;
  const { scrollTop, scrollBottom } = buffer;
  let used = core.rows;
  while (used > 0 && !hasText(buffer.lines.get(buffer.ybase + used - 1))) used--;
  Object.assign(buffer, { scrollTop: 0, scrollBottom: core.rows - 1 });
  while (used-- > 0) retireRow();
  Object.assign(buffer, { scrollTop, scrollBottom });
}

/** In origin mode, xterm.js adds the top margin to the row on every relative move. */
function correctOriginMode({ _inputHandler: handler, _bufferService: service }: Core): void {
  const moveTo = (column: number, row: number) => {
    service.buffer.x = column;
    service.buffer.y = row;
    handler._restrictCursor();
    return true;
  };
  handler._moveCursor = (right, down) => {
    handler._restrictCursor();
    moveTo(service.buffer.x + right, service.buffer.y + down);
  };
  handler.cursorCharAbsolute = handler.charPosAbsolute = ({ params }) =>
    moveTo((params[0] || 1) - 1, service.buffer.y);
}

/** xterm.js would have a row go on to continue the blank one that is put in above it. */
function unwrapRowsPushedDown({ _inputHandler, _bufferService: service }: Core): void {
  const unwrap = (row: number) => {
    const { lines, ybase, scrollTop, scrollBottom } = service.buffer;
    if (row >= scrollTop && row <= scrollBottom) lines.get(ybase + row).isWrapped = false;
    return false;
  };
  const { _parser: parser } = _inputHandler;
  parser.registerCsiHandler({ final: "T" }, () => unwrap(service.buffer.scrollTop));
  parser.registerCsiHandler({ final: "L" }, () => unwrap(service.buffer.y));
  parser.registerEscHandler({ final: "M" }, () => {
    const { y, scrollTop } = service.buffer;
    return y === scrollTop && unwrap(y);
  });
}
