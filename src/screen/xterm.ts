// The only file that touches xterm.js. Its public API parses on a timer and hides most of what a
// restore needs, so this works on its internals, which is why the version is pinned exactly.
import { Unicode11Addon } from "@xterm/addon-unicode11/lib/addon-unicode11.mjs";
import { Terminal } from "@xterm/headless/lib-headless/xterm-headless.mjs";
import { MAX_SIDE, type Size } from "../size.ts";
import type { Grid, Mark, Span } from "./grid.ts";
import { MAX_CELL_LENGTH, MAX_REPEAT, MAX_SEQUENCE_LENGTH } from "./limits.ts";
import { Links } from "./links.ts";
import type { Device, ScreenName } from "./mode_state.ts";
import { DEFAULT_PEN, type Flag, type Ink, Pen } from "./pen.ts";
import { anchorOf, type Lines, positionOf, topAfterResize } from "./reflow.ts";
import type * as x from "./xterm_types.ts";

// A cell is three words: content, foreground and background.
const WORDS = 3;
const CODE_POINT = 0x1fffff;
const WIDTH_SHIFT = 22;
const EMPTY = 1 << WIDTH_SHIFT;
const SPACE = EMPTY | 0x20;
const COLOR = 0x3ffffff;
const UNDERLINE = 1 << 28; // in the foreground word
const EXTENDED = 1 << 28; // in the background word
const PROTECTED = 1 << 29; // in the background word
/** Each flag's word (0 foreground, 1 background) and bit. */
const FLAG_BITS: readonly [Flag, 0 | 1, number][] = [
  ["bold", 0, 27],
  ["dim", 1, 27],
  ["italic", 1, 26],
  ["blink", 0, 29],
  ["inverse", 0, 26],
  ["invisible", 0, 30],
  ["strikethrough", 0, 31],
  ["overline", 1, 30],
];
/** Every printable character below this is one column wide. */
const FIRST_COMBINING = 0x300;
/** The parser's join state after a narrow character. */
const AFTER_NARROW = 2;
const MAX_CACHED_PENS = 4096;

/** A mark that the emulator can return to. */
export interface XtermMark extends Mark {
  readonly attributes: x.Attributes;
}

/** The modes that change what the emulator does with the next byte. */
export interface Behaviour {
  readonly origin: boolean;
  readonly autowrap: boolean;
  readonly reverseWrap: boolean;
  readonly insert: boolean;
  readonly newline: boolean;
  /** The final byte that names the character set in use. */
  readonly charset: string;
}

/** Returns true to keep xterm.js from acting on the sequence as well. */
export type Hook = (parameters: number[]) => boolean;

/**
 * xterm.js as a synchronous grid of cells, bounded in what it keeps, and corrected where it differs
 * from the console host. Modes are its owner's to track.
 */
export class Xterm implements Device<XtermMark>, Disposable {
  #terminal: x.Terminal;
  #core: x.Core;
  #handler: x.InputHandler;
  #parser: x.Parser;
  #scrollback: number;
  #links = new Links();
  #pens = new Map<number | string, Pen>();
  #charset = "B";

  /** The main-screen rows that have ever left the top. */
  scrolled = 0;
  onPrint: ((codes: Uint32Array) => void) | undefined;
  onScroll: (() => void) | undefined;

  constructor({ columns, rows }: Size, scrollback: number) {
    this.#scrollback = scrollback;
    this.#terminal = new Terminal({
      cols: columns,
      rows,
      scrollback,
      allowProposedApi: true,
      logLevel: "off",
      reflowCursorLine: true,
      windowsPty: { backend: "conpty", buildNumber: 26100 },
    }) as unknown as x.Terminal;
    new Unicode11Addon().activate(this.#terminal);
    this.#core = this.#terminal._core;
    this.#core.unicodeService.activeVersion = "11";
    this.#handler = this.#core._inputHandler;
    this.#parser = this.#handler._parser;
    this.#takeOverPrinting();
    this.#boundCounts();
    this.#watchScrolling();
    this.#correctErasing();
    this.#correctOriginMode();
  }

  get columns(): number {
    return this.#core.cols;
  }

  get rows(): number {
    return this.#core.rows;
  }

  get inSequence(): boolean {
    return this.#parser.currentState !== 0;
  }

  /** Whether a repeat sequence would now repeat the cell before the cursor. */
  get canRepeat(): boolean {
    return this.#parser.precedingJoinState !== 0;
  }

  get margins(): { top: number; bottom: number } {
    return { top: this.#buffer.scrollTop, bottom: this.#buffer.scrollBottom };
  }

  /** The columns with a tab stop. One in the first column has no effect and is left out. */
  get tabStops(): number[] {
    return Object.keys(this.#buffer.tabs).map(Number).filter((at) => at > 0 && at < this.columns);
  }

  get #buffer(): x.Buffer {
    return this.#core._bufferService.buffer;
  }

  write(text: string): void {
    this.#handler.parse(text);
  }

  /** Sees a control sequence, named by its prefix, intermediate and final bytes, before xterm.js. */
  hookCsi(name: string, hook: Hook): x.Registration {
    return this.#parser.registerCsiHandler(identify(name), ({ params, length }) => {
      const parameters = [];
      for (let i = 0; i < length; i++) parameters.push(params[i]);
      return hook(parameters);
    });
  }

  hookEsc(name: string, hook: () => boolean): x.Registration {
    return this.#parser.registerEscHandler(identify(name), hook);
  }

  /** Sees a control character before xterm.js. */
  hookControl(character: string, hook: () => boolean): x.Registration {
    const own = this.#parser._executeHandlers[character.charCodeAt(0)];
    this.#parser.setExecuteHandler(character, () => hook() || own());
    return { dispose: () => this.#parser.setExecuteHandler(character, own) };
  }

  /** Takes every OSC and DCS string away from xterm.js, which would gather ten million characters. */
  takeStrings(
    onOsc: (command: number, data: string) => void,
    onDcs: (name: string, data: string) => void,
  ): void {
    const gather = (deliver: (id: number, data: string) => void): x.StringFallback => {
      let data = "";
      return (id, action, value) => {
        if (action === "PUT") {
          if (data.length <= MAX_SEQUENCE_LENGTH) data += value;
          return;
        }
        if (value === true && data.length <= MAX_SEQUENCE_LENGTH) deliver(id, data);
        data = "";
      };
    };
    this.#parser._oscParser._handlers = {};
    this.#parser._dcsParser._handlers = {};
    this.#parser.setOscHandlerFallback(gather(onOsc));
    this.#parser.setDcsHandlerFallback(
      gather((id, data) => onDcs(this.#parser.identToString(id), data)),
    );
  }

  behave({ origin, autowrap, reverseWrap, insert, newline, charset }: Behaviour): void {
    const { modes, decPrivateModes } = this.#core.coreService;
    decPrivateModes.origin = origin;
    decPrivateModes.wraparound = autowrap;
    decPrivateModes.reverseWraparound = reverseWrap;
    modes.insertMode = insert;
    this.#core.optionsService.rawOptions.convertEol = newline;
    if (charset === this.#charset) return;
    this.#handler.selectCharset(`(${this.#charset = charset}`);
  }

  /** Opens the link `parameters;target`, or closes the open one if there is no target. */
  setLink(link: string): void {
    const attributes = this.#handler._curAttrData;
    attributes.extended = attributes.extended.clone();
    attributes.extended.urlId = this.#links.idOf(link);
    attributes.updateExtended();
  }

  /** The cursor and pen as they are now. */
  get cursor(): Mark {
    return {
      column: this.#buffer.x,
      row: this.#buffer.y,
      pen: this.#penOf(this.#handler._curAttrData),
    };
  }

  mark(): XtermMark {
    const attributes = this.#handler._curAttrData.clone();
    // A link is not saved with the cursor.
    attributes.extended.urlId = 0;
    return { ...this.cursor, pen: this.#penOf(attributes), attributes };
  }

  returnTo(mark: XtermMark | undefined, origin: boolean): void {
    const { urlId } = this.#handler._curAttrData.extended;
    if (mark) this.#handler._curAttrData = mark.attributes.clone();
    else this.#handler.reset();
    this.#handler._curAttrData.extended.urlId = urlId;
    this.#handler._curAttrData.updateExtended();
    const { column = 0, row = 0 } = mark ?? {};
    const { top, bottom } = this.margins;
    this.#buffer.x = column;
    this.#buffer.y = origin ? Math.min(Math.max(row, top), bottom) : row;
  }

  home(origin: boolean): void {
    this.#buffer.x = 0;
    this.#buffer.y = origin ? this.#buffer.scrollTop : 0;
  }

  show(screen: ScreenName): void {
    const { buffers } = this.#core;
    // Margins and tab stops belong to the terminal; xterm.js keeps a set for each screen.
    const { scrollTop, scrollBottom, tabs } = this.#buffer;
    if (screen === "main") buffers.activateNormalBuffer();
    else {
      // A hidden screen that was resized still has its old capacity, and would gain a history.
      buffers.alt.clear();
      buffers.activateAltBuffer();
    }
    Object.assign(this.#buffer, { scrollTop, scrollBottom, tabs });
  }

  grid(screen: ScreenName): Grid {
    const { lines, ybase } = screen === "main" ? this.#core.buffers.normal : this.#core.buffers.alt;
    const { columns, rows } = this;
    return {
      columns,
      rows,
      history: ybase,
      wrapped: (row) => row > -ybase && row < rows && lines.get(ybase + row).isWrapped,
      end: (row) => endOf(lines.get(ybase + row)),
      spans: (row, end) => this.#spans(lines.get(ybase + row), end),
    };
  }

  /** Resizes as the console host does. Saved cursors move with the text that they point at. */
  resize({ columns, rows }: Size, saved: Partial<Record<ScreenName, Mark>>): void {
    const { normal, alt } = this.#core.buffers;
    const options = this.#core.optionsService.rawOptions;
    const onMain = this.#buffer === normal;
    const lines: Lines<x.Line> = { list: normal.lines, gap: endsInGap };
    const anchor = (column: number, row: number) => anchorOf(lines, column, normal.ybase + row);
    const anchors = {
      top: anchor(0, 0),
      cursor: anchor(normal.x, normal.y),
      saved: saved.main && anchor(saved.main.column, saved.main.row),
    };

    // xterm.js drops rows below the cursor, and history that no longer fits, before it knows what
    // the screen will show. With the cursor at the bottom and room to spare, it only reflows.
    normal.y = this.rows - 1;
    options.scrollback = this.#scrollback + MAX_SIDE * 2;
    this.#terminal.resize(columns, rows);
    options.scrollback = this.#scrollback;
    for (const buffer of [normal, alt]) buffer._memoryCleanupQueue.clear();

    const oldTop = positionOf(lines, anchors.top).row;
    const cursor = positionOf(lines, anchors.cursor);
    let last = normal.lines.length - 1;
    while (last > cursor.row && endOf(normal.lines.get(last)) === 0) last--;
    const top = topAfterResize({ oldTop, cursor: cursor.row, last, rows });
    if (saved.main && anchors.saved) {
      const { column, row } = positionOf(lines, anchors.saved);
      Object.assign(saved.main, { column, row: Math.min(Math.max(row - top, 0), rows - 1) });
    }
    if (saved.alternate) {
      saved.alternate.column = Math.min(saved.alternate.column, this.columns - 1);
      saved.alternate.row = Math.min(saved.alternate.row, rows - 1);
    }

    const excess = Math.max(top - this.#scrollback, 0);
    normal.lines.length = Math.min(normal.lines.length, top + rows);
    normal.lines.trimStart(excess);
    normal.lines.maxLength = this.#scrollback + rows;
    normal.ybase = normal.ydisp = top - excess;
    while (normal.lines.length < normal.ybase + rows) normal.lines.push(normal.getBlankLine());
    normal.x = cursor.column;
    normal.y = cursor.row - top;
    this.scrolled += top - oldTop;
    // The alternate screen is not reflowed, and xterm.js leaves its rows as long as they were.
    for (let row = 0; !onMain && row < rows; row++) {
      alt.lines.get(row).resize(this.columns, alt.getNullCell());
    }
    this.#parser.precedingJoinState = 0;
  }

  [Symbol.dispose](): void {
    this.#terminal.dispose();
  }

  #takeOverPrinting(): void {
    const print = this.#handler.print.bind(this.#handler);
    // Its link service keeps a marker for each linked row, and updates them all on every scroll.
    this.#core._oscLinkService.addLineToLink = () => {};
    this.#handler.print = (codes, start, end) => {
      this.onPrint?.(codes.subarray(start, end));
      for (let at = start; (at = this.#copyPlainText(codes, at, end)) < end; at++) {
        const width = this.#core.unicodeService.wcwidth(codes[at]);
        if (width === 0) this.#addMark(codes[at]);
        else {
          // Without autowrap, xterm.js would overwrite half of a wide character at the edge.
          if (!this.#core.coreService.decPrivateModes.wraparound) {
            this.#buffer.x = Math.min(this.#buffer.x, this.columns - width);
          }
          print(codes, at, at + 1);
        }
      }
    };
  }

  /** The common case, several times faster: narrow text over narrow cells. Returns where it ends. */
  #copyPlainText(codes: Uint32Array, start: number, end: number): number {
    const { fg, bg } = this.#handler._curAttrData;
    if (bg & EXTENDED || this.#charset !== "B" || this.#core.coreService.modes.insertMode) {
      return start;
    }
    const buffer = this.#buffer;
    const cells = buffer.lines.get(buffer.ybase + buffer.y)._data;
    const stop = Math.min(end, start + this.columns - buffer.x);
    let at = start;
    for (let word = buffer.x * WORDS; at < stop; at++, word += WORDS) {
      const code = codes[at];
      if (cells[word] >> WIDTH_SHIFT !== 1) break;
      if (code >= FIRST_COMBINING && this.#core.unicodeService.wcwidth(code) !== 1) break;
      cells[word] = code | EMPTY;
      cells[word + 1] = fg;
      cells[word + 2] = bg;
    }
    buffer.x += at - start;
    if (at > start) this.#parser.precedingJoinState = AFTER_NARROW;
    return at;
  }

  /** xterm.js would give a mark a column of its own whenever a sequence came before it. */
  #addMark(code: number): void {
    const { lines, ybase, x, y } = this.#buffer;
    if (x === 0) return;
    const line = lines.get(ybase + y);
    const column = x > 1 && isWide(line, x - 2) ? x - 2 : x - 1;
    if (!line.hasContent(column)) line._data[column * WORDS] = SPACE;
    const length = line.getString(column).length + (code > 0xffff ? 2 : 1);
    if (length <= MAX_CELL_LENGTH) line.addCodepointToCell(column, code, 0);
  }

  /** xterm.js loops once for each unit of these counts, which may be two billion. */
  #boundCounts(): void {
    const bound = (finals: string, limit: () => number) => {
      for (const final of finals) {
        this.#parser.registerCsiHandler({ final }, ({ params }) => {
          params[0] = Math.min(params[0], limit());
          return false;
        });
      }
    };
    bound("LMST", () => this.rows);
    bound("IZ", () => this.columns);
    bound("b", () => MAX_REPEAT);
  }

  #watchScrolling(): void {
    const service = this.#core._bufferService;
    const scroll = service.scroll.bind(service);
    service.scroll = (attributes, wrapped) => {
      this.onScroll?.();
      const buffer = service.buffer;
      if (buffer.scrollTop === 0 && buffer === this.#core.buffers.normal) this.scrolled++;
      scroll(attributes, wrapped);
    };
    this.hookCsi("S", () => (this.onScroll?.(), false));
    // Both resets put back xterm.js's own character set.
    const forgetCharset = () => (this.#charset = "B", false);
    this.hookCsi("!p", forgetCharset);
    this.hookEsc("c", forgetCharset);
    this.hookEsc("%@", () => true);
    this.hookEsc("%G", () => true);
    for (const name of ["|", "}", "~"]) this.hookEsc(name, () => true);
  }

  #correctErasing(): void {
    for (const name of ["J", "?J"]) {
      this.hookCsi(name, ([extent]) => {
        const buffer = this.#buffer;
        const selective = name === "?J";
        if (extent === 2 && !selective && buffer === this.#core.buffers.normal) this.#scrollAway();
        if (extent !== 1 || buffer.x < this.columns - 1) return false;
        // From the last column, xterm.js unwraps a row of the history, or throws if there is none.
        const { x } = buffer;
        this.#handler.eraseInLine({ params: [2] }, selective);
        buffer.x = 0;
        this.#handler.eraseInDisplay({ params: [1] }, selective);
        buffer.x = x;
        return true;
      });
    }
  }

  /** The console host, like tmux, moves a screen that is cleared into the history. */
  #scrollAway(): void {
    const buffer = this.#buffer;
    const { scrollTop, scrollBottom } = buffer;
    const grid = this.grid("main");
    let used = this.rows;
    while (used > 0 && grid.spans(used - 1, this.columns).every(isBlank)) used--;
    Object.assign(buffer, { scrollTop: 0, scrollBottom: this.rows - 1 });
    while (used-- > 0) this.#core._bufferService.scroll(this.#handler._eraseAttrData());
    Object.assign(buffer, { scrollTop, scrollBottom });
  }

  /** In origin mode, xterm.js adds the top margin to the row on every relative move. */
  #correctOriginMode(): void {
    const handler = this.#handler;
    const moveTo = (column: number, row: number) => {
      this.#buffer.x = column;
      this.#buffer.y = row;
      handler._restrictCursor();
      return true;
    };
    handler._moveCursor = (right, down) => {
      handler._restrictCursor();
      moveTo(this.#buffer.x + right, this.#buffer.y + down);
    };
    handler.cursorCharAbsolute = handler.charPosAbsolute = ({ params }) =>
      moveTo((params[0] || 1) - 1, this.#buffer.y);
  }

  #spans(line: x.Line, end: number): Span[] {
    const cells = line._data;
    const spans: Span[] = [];
    for (let column = 0; column < end;) {
      const [content, fg, bg] = [
        cells[column * WORDS],
        cells[column * WORDS + 1],
        cells[column * WORDS + 2],
      ];
      const extended = bg & EXTENDED ? line._extendedAttrs[column] : undefined;
      const pen = this.#pen(fg, bg, extended, (fg & UNDERLINE) !== 0);
      if (!isPlain(content)) {
        const wide = column + 1 < end && isWide(line, column);
        const whole = wide || content >> WIDTH_SHIFT === 1;
        const text = whole && line.getString(column) || " ";
        spans.push({ text, columns: wide ? 2 : 1, pen, cluster: whole, erased: !whole });
        column += wide ? 2 : 1;
        continue;
      }
      const erased = content === EMPTY;
      const units: number[] = [];
      for (let word = column * WORDS; column < end; column++, word += WORDS) {
        const next = cells[word];
        if (cells[word + 1] !== fg || cells[word + 2] !== bg) break;
        if (!isPlain(next) || (next === EMPTY) !== erased) break;
        if (extended && line._extendedAttrs[column] !== extended) break;
        units.push(next & CODE_POINT || 0x20);
      }
      const text = String.fromCharCode.apply(null, units);
      spans.push({ text, columns: units.length, pen, cluster: false, erased });
    }
    return spans;
  }

  #penOf({ fg, bg, extended }: x.Attributes): Pen {
    return this.#pen(fg >>> 0, bg >>> 0, extended, true);
  }

  #pen(fg: number, bg: number, extended: x.Extended | undefined, withUnderlineColor: boolean): Pen {
    const bits = withUnderlineColor ? extended?._ext ?? 0 : 0;
    const link = extended?.urlId ? this.#links.get(extended.urlId) : undefined;
    if (fg === 0 && (bg & ~EXTENDED) === 0 && bits === 0 && !link) return DEFAULT_PEN;
    // Most cells have the default background, and a number is much the cheaper key.
    const key = bg === 0 && bits === 0 && !link
      ? fg
      : `${fg} ${bg} ${bits} ${link && extended?.urlId}`;
    let pen = this.#pens.get(key);
    if (!pen) {
      if (this.#pens.size === MAX_CACHED_PENS) this.#pens.clear();
      const words = [fg, bg];
      pen = new Pen({
        fg: inkOf(fg),
        bg: inkOf(bg),
        flags: FLAG_BITS.filter(([, word, bit]) => words[word] >>> bit & 1).map(([flag]) => flag),
        underline: fg & UNDERLINE && (bits >> 26 & 7 || 1),
        // xterm.js stores "the default colour" here as all ones.
        underlineInk: (bits & COLOR) === COLOR ? undefined : inkOf(bits),
        link,
        protected: (bg & PROTECTED) !== 0,
      });
      this.#pens.set(key, pen);
    }
    return pen;
  }
}

function identify(name: string): x.Identifier {
  const [, prefix, intermediates, final] = /^([<=>?]?)([ -/]*)(.)$/.exec(name)!;
  return { prefix, intermediates, final };
}

function inkOf(word: number): Ink | undefined {
  const space = ([undefined, 16, 256, "rgb"] as const)[word >> 24 & 3];
  return space && { space, value: word & (space === "rgb" ? 0xffffff : 0xff) };
}

/** Narrow, and one UTF-16 code unit at most. */
function isPlain(content: number): boolean {
  return content >> 16 === EMPTY >> 16;
}

/** Whether both halves of a wide character are there. Some edits leave only one. */
function isWide(line: x.Line, column: number): boolean {
  const widthAt = (at: number) => line._data[at * WORDS] >> WIDTH_SHIFT;
  return widthAt(column) === 2 && column + 1 < line.length && widthAt(column + 1) === 0;
}

function isBlank({ text }: Span): boolean {
  return !/[^ ]/.test(text);
}

function endOf(line: x.Line): number {
  const cells = line._data;
  let end = line.length;
  for (let word = (end - 1) * WORDS; end > 0; end--, word -= WORDS) {
    const content = cells[word];
    if (content !== EMPTY && content !== SPACE || cells[word + 1] !== 0 || cells[word + 2] !== 0) {
      break;
    }
  }
  return end;
}

function endsInGap(line: x.Line, next: x.Line): boolean {
  return line._data[(line.length - 1) * WORDS] === EMPTY && isWide(next, 0);
}
