import type { Size } from "../../support/size.ts";
import type { Grid, Mark, Region } from "../grid.ts";
import { MAX_SEQUENCE_LENGTH } from "../limits.ts";
import type { Device, ScreenName } from "../mode_state.ts";
import { CellReader, endOf } from "./cells.ts";
import { correct } from "./corrections.ts";
import * as x from "./internals.ts";
import { printer } from "./printing.ts";
import { resize } from "./resize.ts";

/** A mark that the emulator can return to. */
export interface EmulatorMark extends Mark {
  readonly attributes: x.AttributeData;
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
export class Emulator implements Device<EmulatorMark>, Disposable {
  #core: x.Core;
  #handler: x.InputHandler;
  #parser: x.Parser;
  #cells = new CellReader();

  /** The main-screen rows that have ever left the top. */
  scrolled = 0;
  onPrint: ((codes: Uint32Array) => void) | undefined;
  onScroll: ((erasing: boolean) => void) | undefined;

  constructor(size: Size, scrollback: number) {
    this.#core = x.openCore(size, scrollback);
    this.#handler = this.#core._inputHandler;
    this.#parser = this.#handler._parser;
    const service = this.#core._bufferService;
    const scroll = service.scroll.bind(service);
    service.scroll = (attributes, wrapped) => {
      this.#beforeScroll(false);
      scroll(attributes, wrapped);
    };
    correct(this.#core, () => {
      this.#beforeScroll(true);
      scroll(this.#handler._eraseAttrData());
    });
    this.#watchPrinting();
    this.#watchScrollUp();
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

  get margins(): Region {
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
    this.#handler.selectCharset(`(${charset}`);
  }

  /** Opens the link `parameters;target`, or closes the open one if there is no target. */
  setLink(link: string): void {
    const attributes = this.#handler._curAttrData;
    attributes.extended = attributes.extended.clone();
    attributes.extended.urlId = this.#cells.links.idOf(link);
    attributes.updateExtended();
  }

  /** The cursor and pen as they are now. */
  get cursor(): Mark {
    return {
      column: this.#buffer.x,
      row: this.#buffer.y,
      pen: this.#cells.penOf(this.#handler._curAttrData),
    };
  }

  mark(): EmulatorMark {
    const attributes = this.#handler._curAttrData.clone();
    // A link is not saved with the cursor.
    attributes.extended.urlId = 0;
    return { ...this.cursor, pen: this.#cells.penOf(attributes), attributes };
  }

  returnTo(mark: EmulatorMark | undefined, origin: boolean): void {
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
      spans: (row, end) => this.#cells.spans(lines.get(ybase + row), end),
    };
  }

  /** Also keeps the saved cursors that it is given within the screen. */
  resize(size: Size, saved: readonly Mark[]): void {
    this.scrolled += resize(this.#core, size, saved);
  }

  [Symbol.dispose](): void {
    this.#core.dispose();
  }

  #watchPrinting(): void {
    const print = printer(this.#core);
    this.#handler.print = (codes, start, end) => {
      this.onPrint?.(codes.subarray(start, end));
      print(codes, start, end);
    };
  }

  #beforeScroll(erasing: boolean): void {
    this.onScroll?.(erasing);
    if (this.#buffer.scrollTop === 0 && this.#buffer === this.#core.buffers.normal) this.scrolled++;
  }

  /** This sequence adds nothing to the history. It goes row by row, so that each can be read. */
  #watchScrollUp(): void {
    this.hookCsi("S", ([count]) => {
      for (let left = Math.min(count || 1, this.rows); left > 0; left--) {
        this.onScroll?.(false);
        this.#handler.scrollUp({ params: [1] });
      }
      return true;
    });
  }
}

function identify(name: string): x.Identifier {
  const [, prefix, intermediates, final] = /^([<=>?]?)([ -/]*)(.)$/.exec(name)!;
  return { prefix, intermediates, final };
}
