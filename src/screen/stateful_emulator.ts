import type { Size } from "../support/size.ts";
import { CSI_QUERIES, dcsQuery, oscQueries, type QuerySource } from "./answers.ts";
import { DESIGNATORS, SHIFTS } from "./charsets.ts";
import { Emulator, type EmulatorMark } from "./emulator.ts";
import { setSideMargins } from "./grid/movement.ts";
import { restyleArea, toggled } from "./grid/rectangles.ts";
import { SixelImage } from "./grid/sixel.ts";
import type { GridListener } from "./grid.ts";
import { MAX_SEQUENCE_LENGTH } from "./limits.ts";
import { MODE_SEQUENCES, ModeState } from "./mode_state.ts";
import * as modes from "./mode_table.ts";
import { placePromptMark } from "./prompt_marks.ts";
import type { Query } from "./query.ts";
import { sizeSubscription } from "./subscriptions.ts";
import { TerminalProfile } from "./terminal_profile.ts";
import type { StringReader } from "./xterm.ts";

/** The final bytes of the character sets that xterm.js knows. */
const CHARSET_NAMES = "0AB4C5RQKYE6ZH7=";

export interface EmulatorListener extends GridListener {
  query?(query: Query): void;
  /** An OSC command has had its effect. */
  command?(command: number, data: string): void;
}

/** The emulator joined to the mode state and the answers to queries. */
export class StatefulEmulator extends Emulator implements QuerySource {
  readonly state: ModeState<EmulatorMark> = new ModeState(this);
  terminal: TerminalProfile = new TerminalProfile();
  #listener: EmulatorListener;

  constructor(size: Size, listener: EmulatorListener) {
    super(size, listener);
    this.#listener = listener;
    this.#hookModes();
    const { parser, grid, state } = this;
    for (const [name, change] of [["$r", parser.restyled.bind(parser)], ["$t", toggled]] as const) {
      parser.hookCsi(name, (parameters) => {
        const attributes = parameters.length > 4 ? parameters.slice(4) : [0];
        restyleArea(
          grid,
          parameters,
          state.changesRectangles,
          (style) => change(style, attributes),
        );
        return true;
      });
    }
    for (const [name, answer] of Object.entries(CSI_QUERIES)) {
      parser.hookCsi(name, (parameters) => this.#ask(answer(parameters, this)));
    }
    parser.onStrings(
      (command) => gather((data) => this.#osc(command, data)),
      (name, [first]) =>
        name === "q"
          ? new SixelImage(grid, first)
          : gather((data) => this.#ask(dcsQuery(name, data, this))),
    );
  }

  #hookModes(): void {
    const { parser, grid, state } = this;
    for (const name of MODE_SEQUENCES) {
      parser.hookCsi(name, (parameters) => {
        state.csi(name, parameters);
        if (name === "s" && grid.modes.sideMargins) setSideMargins(grid, parameters);
        if (name === "!p") this.softReset();
        if (name === "?h") this.#ask(sizeSubscription(parameters, this));
        return this.#obey();
      });
    }
    const designations = [...DESIGNATORS].flatMap((set) => [...CHARSET_NAMES].map((n) => set + n));
    for (const name of [..."78=>noc", "#8", ...designations]) {
      parser.hookEsc(name, () => {
        state.esc(name);
        if (name === "c") this.fullReset();
        if (name === "#8") this.alignmentTest();
        return this.#obey();
      });
    }
    for (const set of [0, 1]) {
      parser.hookControl(SHIFTS[set], () => (state.shift(set), this.#obey()));
    }
  }

  #osc(command: number, data: string): void {
    const subject = modes.oscSubject(command, data);
    if (subject === "link") return this.setLink(data);
    if (subject === "prompt") placePromptMark(this.grid, command, data);
    this.state.osc(command, data);
    for (const query of oscQueries(command, data, this)) this.#ask(query);
    this.#listener.command?.(command, data);
  }

  #ask(query: Query | undefined): boolean {
    if (query) this.#listener.query?.(query);
    return query !== undefined;
  }

  #obey(): true {
    const { state, grid } = this;
    grid.modes = {
      origin: state.isOn(modes.ORIGIN),
      autowrap: state.isOn(modes.AUTOWRAP),
      insert: state.isOn(modes.INSERT),
      newline: state.isOn(modes.NEWLINE),
      sideMargins: state.isOn(modes.SIDE_MARGINS),
      plainErase: state.isOn(modes.PLAIN_ERASE),
      fixedImages: state.isOn(modes.FIXED_IMAGES),
    };
    grid.settleCursor();
    this.parser.useCharset(state.charsets.sets[state.charsets.active]);
    return true;
  }
}

/** Delivers a string whole, unless it is too long to be remembered. */
function gather(deliver: (data: string) => void): StringReader {
  let data = "";
  return {
    add(piece) {
      if (data.length <= MAX_SEQUENCE_LENGTH) data += piece;
    },
    finish() {
      if (data.length <= MAX_SEQUENCE_LENGTH) deliver(data);
    },
  };
}
