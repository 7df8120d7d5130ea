// The one way into xterm.js. Its public API parses on a timer and hides most of what a restore
// needs, so this folder works on its internals, and the version is pinned exactly. Every internal
// that is relied on is declared here, under xterm.js's own name.
import { Unicode11Addon } from "@xterm/addon-unicode11/lib/addon-unicode11.mjs";
import { Terminal } from "@xterm/headless/lib-headless/xterm-headless.mjs";
import type { Size } from "../../support/size.ts";

export function openCore({ columns, rows }: Size, scrollback: number): Core {
  const terminal = new Terminal({
    cols: columns,
    rows,
    scrollback,
    allowProposedApi: true,
    logLevel: "off",
    reflowCursorLine: true,
    windowsPty: { backend: "conpty", buildNumber: 26100 },
  });
  new Unicode11Addon().activate(terminal);
  const core = (terminal as unknown as { _core: Core })._core;
  core.unicodeService.activeVersion = "11";
  return core;
}

// A cell is three words: content, foreground and background.
export const WORDS = 3;
export const CODE_POINT = 0x1fffff;
export const WIDTH_SHIFT = 22;
/** The content of a narrow cell that nothing was written to. */
export const EMPTY = 1 << WIDTH_SHIFT;
export const SPACE = EMPTY | 0x20;
export const COLOR = 0x3ffffff;
export const FG_UNDERLINE = 1 << 28;
export const BG_EXTENDED = 1 << 28;
export const BG_PROTECTED = 1 << 29;
export const UNDERLINE_STYLE_SHIFT = 26;

/** Each flag's word and bit. */
export const FLAG_BITS = [
  ["bold", "fg", 27],
  ["dim", "bg", 27],
  ["italic", "bg", 26],
  ["blink", "fg", 29],
  ["inverse", "fg", 26],
  ["invisible", "fg", 30],
  ["strikethrough", "fg", 31],
  ["overline", "bg", 30],
] as const;

/** The parser's join state after a narrow character. */
export const AFTER_NARROW = 2;

export interface Core {
  readonly cols: number;
  readonly rows: number;
  readonly buffers: {
    readonly normal: Buffer;
    readonly alt: Buffer;
    activateNormalBuffer(): void;
    activateAltBuffer(): void;
  };
  readonly coreService: {
    readonly modes: { insertMode: boolean };
    readonly decPrivateModes: { origin: boolean; wraparound: boolean; reverseWraparound: boolean };
  };
  readonly optionsService: { readonly rawOptions: { convertEol: boolean; scrollback: number } };
  readonly unicodeService: { activeVersion: string; wcwidth(code: number): number };
  readonly _bufferService: {
    readonly buffer: Buffer;
    scroll(erase: AttributeData, wrapped?: boolean): void;
  };
  readonly _inputHandler: InputHandler;
  readonly _oscLinkService: { addLineToLink(): void };
  readonly _charsetService: { readonly charset: object | undefined };
  resize(columns: number, rows: number): void;
  dispose(): void;
}

export interface InputHandler {
  readonly _parser: Parser;
  _curAttrData: AttributeData;
  parse(text: string): void;
  print(codes: Uint32Array, start: number, end: number): void;
  reset(): void;
  selectCharset(designation: string): void;
  eraseInLine(parameters: Parameters, selective: boolean): void;
  eraseInDisplay(parameters: Parameters, selective: boolean): void;
  scrollUp(parameters: Parameters): void;
  cursorCharAbsolute(parameters: Parameters): boolean;
  charPosAbsolute(parameters: Parameters): boolean;
  _eraseAttrData(): AttributeData;
  _moveCursor(right: number, down: number): void;
  _restrictCursor(): void;
}

export interface Parser {
  readonly currentState: number;
  precedingJoinState: number;
  readonly _executeHandlers: Record<number, () => boolean>;
  readonly _oscParser: { _handlers: object };
  readonly _dcsParser: { _handlers: object };
  identToString(id: number): string;
  registerCsiHandler(
    id: Identifier,
    handler: (parameters: Parameters & { readonly length: number }) => boolean,
  ): Registration;
  registerEscHandler(id: Identifier, handler: () => boolean): Registration;
  setExecuteHandler(character: string, handler: () => boolean): void;
  setOscHandlerFallback(handler: StringFallback): void;
  setDcsHandlerFallback(handler: StringFallback): void;
}

/** `value` is a piece of the string for "PUT", and true at the end of one that was not aborted. */
export type StringFallback = (id: number, action: string, value: unknown) => void;

export interface Identifier {
  readonly prefix?: string;
  readonly intermediates?: string;
  readonly final: string;
}

export interface Parameters {
  readonly params: { [index: number]: number };
}

export interface Registration {
  dispose(): void;
}

export interface Buffer {
  x: number;
  y: number;
  ybase: number;
  ydisp: number;
  scrollTop: number;
  scrollBottom: number;
  tabs: Record<number, true>;
  readonly lines: {
    length: number;
    maxLength: number;
    get(index: number): Line;
    push(line: Line): void;
    trimStart(count: number): void;
  };
  readonly _memoryCleanupQueue: { clear(): void };
  clear(): void;
  getBlankLine(): Line;
  getNullCell(): object;
}

export interface Line {
  readonly length: number;
  isWrapped: boolean;
  readonly _data: Uint32Array;
  readonly _extendedAttrs: Record<number, Extended | undefined>;
  getString(column: number): string;
  hasContent(column: number): number;
  addCodepointToCell(column: number, code: number, width: number): void;
  loadCell(column: number, into: object): object;
  setCell(column: number, cell: object): void;
  copyCellsFrom(source: Line, from: number, to: number, count: number, backwards: boolean): void;
  resize(columns: number, fill: object): void;
}

export interface AttributeData {
  readonly fg: number;
  readonly bg: number;
  extended: Extended;
  clone(): AttributeData;
  updateExtended(): void;
}

export interface Extended {
  readonly _ext: number;
  urlId: number;
  clone(): Extended;
}
