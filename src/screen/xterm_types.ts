// The shapes of the xterm.js internals that xterm.ts relies on, under xterm.js's own names.

export interface Terminal {
  readonly _core: Core;
  resize(columns: number, rows: number): void;
  dispose(): void;
}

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
    scroll(erase: Attributes, wrapped?: boolean): void;
  };
  readonly _inputHandler: InputHandler;
  readonly _oscLinkService: { addLineToLink(): void };
}

export interface InputHandler {
  readonly _parser: Parser;
  _curAttrData: Attributes;
  parse(text: string): void;
  print(codes: Uint32Array, start: number, end: number): void;
  reset(): void;
  selectCharset(designation: string): void;
  eraseInLine(parameters: Parameters, selective: boolean): void;
  eraseInDisplay(parameters: Parameters, selective: boolean): void;
  cursorCharAbsolute(parameters: Parameters): boolean;
  charPosAbsolute(parameters: Parameters): boolean;
  _eraseAttrData(): Attributes;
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
  readonly isWrapped: boolean;
  readonly _data: Uint32Array;
  readonly _extendedAttrs: Record<number, Extended | undefined>;
  getString(column: number): string;
  hasContent(column: number): number;
  addCodepointToCell(column: number, code: number, width: number): void;
  resize(columns: number, fill: object): void;
}

export interface Attributes {
  readonly fg: number;
  readonly bg: number;
  extended: Extended;
  clone(): Attributes;
  updateExtended(): void;
}

export interface Extended {
  readonly _ext: number;
  urlId: number;
  clone(): Extended;
}
