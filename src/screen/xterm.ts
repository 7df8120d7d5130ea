// The one way into xterm.js, which parses the output and knows the attributes and character sets.
// Its public API parses on a timer and hides those, so this works on its internals, and the version
// is pinned exactly. Every internal that is relied on is declared here, under xterm.js's own name.
import { Terminal } from "@xterm/headless/lib-headless/xterm-headless.mjs";
import {
  BG_EXTRA,
  BG_PROTECTED,
  type CellStyle,
  COLOR,
  FG_UNDERLINE,
  SPACE_16,
  SPACE_RGB,
  UNDERLINE_STYLE_SHIFT,
} from "./grid/cell_style.ts";

/** Returns true to keep the hooks that were added before it from seeing the sequence. */
export type Hook = (parameters: number[]) => boolean;

export interface Registration {
  dispose(): void;
}

/** Takes an OSC or DCS string in pieces. One that is cancelled is never finished. */
export interface StringReader {
  add(piece: string): void;
  finish(): void;
}

/** The attributes that SGR has selected. */
export interface Rendition {
  fg: number;
  bg: number;
  extended: { _ext: number; clone(): Rendition["extended"] };
  clone(): Rendition;
}

interface Core {
  readonly _inputHandler: {
    readonly _parser: CoreParser;
    _curAttrData: Rendition;
    parse(text: string): void;
    reset(): void;
    selectCharset(designation: string): void;
    charAttributes(parameters: Parameters): void;
    _extractColor(parameters: Parameters, at: number, into: Rendition): number;
  };
  readonly _charsetService: { readonly charset: Record<string, string | undefined> | undefined };
  dispose(): void;
}

interface CoreParser {
  readonly currentState: number;
  /** The parser zeroes it after every control function. */
  precedingJoinState: number;
  _csiHandlers: object;
  _escHandlers: object;
  _executeHandlers: Record<number, (() => boolean) | undefined>;
  readonly _oscParser: { _handlers: object };
  readonly _dcsParser: { _handlers: object };
  parse(codes: Uint32Array, length: number): void;
  identToString(id: number): string;
  setPrintHandler(handler: (codes: Uint32Array, start: number, end: number) => void): void;
  registerCsiHandler(id: Identifier, handler: (parameters: Parameters) => boolean): Registration;
  registerEscHandler(id: Identifier, handler: () => boolean): Registration;
  setCsiHandlerFallback(handler: () => void): void;
  setEscHandlerFallback(handler: () => void): void;
  setOscHandlerFallback(handler: StringFallback): void;
  setDcsHandlerFallback(handler: StringFallback): void;
}

/** `value` is a DCS's parameters, then each piece, then true for a string that was not cancelled. */
type StringFallback = (id: number, action: string, value: unknown) => void;

interface Identifier {
  readonly prefix?: string;
  readonly intermediates?: string;
  readonly final: string;
}

interface Parameters {
  readonly params: ArrayLike<number>;
  readonly length: number;
  hasSubParams(at: number): boolean;
}

/** xterm.js stores a white underline like the default one, as all ones. This stands in for it. */
const WHITE_UNDERLINE = SPACE_16 | 0xffffff;

/** Small enough to stay in the processor's cache as code points. */
const ASCII_PIECE = 8192;

/** Calls hooks for what output holds. A sequence's name is its prefix, intermediate and final bytes. */
export class Parser implements Disposable {
  #core: Core;
  #parser: CoreParser;
  #codes: Uint32Array | undefined;

  /** @param onRendition Called after each SGR. */
  constructor(onRendition: () => void) {
    const terminal = new Terminal({ cols: 2, rows: 1, scrollback: 0, logLevel: "off" });
    this.#core = (terminal as unknown as { _core: Core })._core;
    const handler = this.#core._inputHandler;
    const parser = this.#parser = handler._parser;
    parser._csiHandlers = {};
    parser._escHandlers = {};
    parser._executeHandlers = {};
    parser._oscParser._handlers = {};
    parser._dcsParser._handlers = {};
    parser.setCsiHandlerFallback(() => {});
    parser.setEscHandlerFallback(() => {});
    // Patching the handler itself would slow down every 24-bit colour.
    const keepingWhite: Core["_inputHandler"] = Object.create(handler);
    keepingWhite._extractColor = (parameters, at, into) => {
      const taken = handler._extractColor(parameters, at, into);
      if (parameters.params[at] === 58) into.extended._ext = withWhiteKept(into.extended._ext);
      return taken;
    };
    const isWhiteOrDefault = () => (handler._curAttrData.extended._ext & COLOR) === COLOR;
    parser.registerCsiHandler({ final: "m" }, (parameters) => {
      if (!selectTrueColor(parameters, handler._curAttrData)) handler.charAttributes(parameters);
      if (isWhiteOrDefault()) {
        keepingWhite.charAttributes(parameters);
        if (isWhiteOrDefault()) handler._curAttrData.extended._ext &= ~COLOR;
      }
      onRendition();
      return true;
    });
  }

  get inSequence(): boolean {
    return this.#parser.currentState !== 0;
  }

  /** Whether no control function has come since the last text. */
  get followsText(): boolean {
    return this.#parser.precedingJoinState !== 0;
  }

  get rendition(): Rendition {
    return this.#core._inputHandler._curAttrData;
  }

  /** Undefined selects the default attributes. */
  set rendition(rendition: Rendition | undefined) {
    if (rendition) this.#core._inputHandler._curAttrData = rendition.clone();
    else this.#core._inputHandler.reset();
  }

  write(text: string): void {
    this.#core._inputHandler.parse(text);
  }

  /** The same for ASCII, which needs no decoding. */
  writeAscii(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at += ASCII_PIECE) {
      const piece = bytes.subarray(at, at + ASCII_PIECE);
      (this.#codes ??= new Uint32Array(ASCII_PIECE)).set(piece);
      this.#parser.parse(this.#codes, piece.length);
    }
  }

  /** Puts a character set in use, named by the final byte that designates it. */
  useCharset(name: string): void {
    this.#core._inputHandler.selectCharset(`(${name}`);
  }

  /** What SGR with these parameters would make of a cell's style. */
  restyled({ fg, bg, extra }: CellStyle, parameters: readonly number[]): CellStyle {
    const handler = this.#core._inputHandler;
    const own = this.rendition;
    const cell = handler._curAttrData = Object.assign(own.clone(), { fg, bg });
    cell.extended._ext = withWhiteKept(extra?.underline ?? 0);
    const { length } = parameters;
    handler.charAttributes({ params: parameters, length, hasSubParams: () => false });
    handler._curAttrData = own;
    const style = { fg, bg, extra };
    readRendition(cell, extra?.link, style, false);
    style.bg |= bg & BG_PROTECTED;
    return style;
  }

  /** The text has been translated by the character set in use. */
  onPrint(print: (codes: Uint32Array, start: number, end: number) => void): void {
    this.#parser.setPrintHandler((codes, start, end) => {
      const { charset } = this.#core._charsetService;
      for (let at = start; charset && at < end; at++) {
        codes[at] = charset[String.fromCodePoint(codes[at])]?.charCodeAt(0) ?? codes[at];
      }
      print(codes, start, end);
      this.#parser.precedingJoinState = 1;
    });
  }

  hookCsi(name: string, hook: Hook): Registration {
    return this.#parser.registerCsiHandler(identify(name), (given) => hook(listOf(given)));
  }

  hookEsc(name: string, hook: () => boolean): Registration {
    return this.#parser.registerEscHandler(identify(name), hook);
  }

  /** Hooks for one character must be disposed of in the reverse of their order. */
  hookControl(character: string, hook: () => boolean): Registration {
    const handlers = this.#parser._executeHandlers;
    const code = character.charCodeAt(0);
    const earlier = handlers[code];
    handlers[code] = earlier ? () => hook() || earlier() : hook;
    return { dispose: () => handlers[code] = earlier };
  }

  onStrings(
    openOsc: (command: number) => StringReader,
    openDcs: (name: string, parameters: number[]) => StringReader,
  ): void {
    const route = (open: (id: number, value: unknown) => StringReader): StringFallback => {
      let reader: StringReader | undefined;
      return (id, action, value) => {
        if (action === "START" || action === "HOOK") reader = open(id, value);
        else if (action === "PUT") reader?.add(value as string);
        else {
          if (value === true) reader?.finish();
          reader = undefined;
        }
      };
    };
    this.#parser.setOscHandlerFallback(route(openOsc));
    this.#parser.setDcsHandlerFallback(
      route((id, value) => openDcs(this.#parser.identToString(id), listOf(value as Parameters))),
    );
  }

  [Symbol.dispose](): void {
    this.#core.dispose();
  }
}

/**
 * Sets a style to the attributes and a link, such that equal looks have equal words.
 *
 * @param isPen Keeps the underline's colour while there is no underline: a pen remembers it.
 */
export function readRendition(
  { fg, bg, extended: { _ext } }: Rendition,
  link: string | undefined,
  into: CellStyle,
  isPen: boolean,
): void {
  let underline = 0;
  if (fg & FG_UNDERLINE || isPen) {
    const color = _ext & COLOR;
    const shape = fg & FG_UNDERLINE && _ext >> UNDERLINE_STYLE_SHIFT & 7;
    underline = color === WHITE_UNDERLINE ? COLOR : withoutStaleBits(color);
    if (shape > 1) underline |= shape << UNDERLINE_STYLE_SHIFT;
  }
  if (underline === 0 && link === undefined) into.extra = undefined;
  else if (into.extra?.underline !== underline || into.extra.link !== link) {
    into.extra = { underline, link };
  }
  into.fg = withoutStaleBits(fg);
  into.bg = withoutStaleBits(bg) & ~BG_EXTRA | (into.extra ? BG_EXTRA : 0);
}

/** Takes an SGR that is one 24-bit colour, which xterm.js would allocate for. A flood has millions. */
function selectTrueColor(parameters: Parameters, into: Rendition): boolean {
  const { params, length } = parameters;
  if (length !== 5 || params[1] !== 2 || params[0] !== 38 && params[0] !== 48) return false;
  if (parameters.hasSubParams(0)) return false;
  const color = SPACE_RGB | (params[2] & 0xff) << 16 | (params[3] & 0xff) << 8 | params[4] & 0xff;
  if (params[0] === 38) into.fg = into.fg & ~COLOR | color;
  else into.bg = into.bg & ~COLOR | color;
  return true;
}

function withWhiteKept(underline: number): number {
  return (underline & COLOR) === COLOR ? underline & ~COLOR | WHITE_UNDERLINE : underline;
}

/** A palette colour that follows a 24-bit one keeps two of its bytes. */
function withoutStaleBits(word: number): number {
  return (word & SPACE_RGB) === SPACE_RGB ? word | 0 : word & ~0xffff00;
}

function listOf({ params, length }: Parameters): number[] {
  // Much the commonest, and several times cheaper as literals.
  if (length === 1) return [params[0]];
  if (length === 2) return [params[0], params[1]];
  return Array.from({ length }, (_, i) => params[i]);
}

function identify(name: string): Identifier {
  const [, prefix, intermediates, final] = /^([<=>?](?=.))?([ -/]*)(.)$/.exec(name)!;
  return { prefix, intermediates, final };
}
