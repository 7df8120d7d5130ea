import type { Size } from "../support/size.ts";
import { CSI_QUERIES, dcsQuery, oscQueries } from "./answers.ts";
import { DESIGNATORS, SHIFTS } from "./charsets.ts";
import { MODE_SEQUENCES, ModeState } from "./mode_state.ts";
import { AUTOWRAP, INSERT, NEWLINE, ORIGIN, REVERSE_WRAP } from "./mode_table.ts";
import type { Query } from "./query.ts";
import type { Restorable } from "./restore.ts";
import { Emulator, type EmulatorMark } from "./xterm/emulator.ts";

/** The final bytes of the character sets that xterm.js knows. */
const CHARSET_NAMES = "0AB4C5RQKYE6ZH7=";

/** The emulator joined to the mode state and the answers to queries. */
export class StatefulEmulator extends Emulator implements Restorable {
  readonly state: ModeState<EmulatorMark> = new ModeState(this);

  constructor(size: Size, scrollback: number, onQuery: (query: Query) => void) {
    super(size, scrollback);
    const { state } = this;

    // The two resets also concern the cells and the pen, so xterm.js acts on those as well.
    for (const name of MODE_SEQUENCES) {
      this.hookCsi(name, (parameters) => (state.csi(name, parameters), this.#obey(name !== "!p")));
    }
    const designations = [...DESIGNATORS].flatMap((set) => [...CHARSET_NAMES].map((n) => set + n));
    for (const name of [..."78=>noc", ...designations]) {
      this.hookEsc(name, () => (state.esc(name), this.#obey(name !== "c")));
    }
    for (const set of [0, 1]) {
      this.hookControl(SHIFTS[set], () => (state.shift(set), this.#obey(true)));
    }

    for (const [name, answer] of Object.entries(CSI_QUERIES)) {
      this.hookCsi(name, (parameters) => {
        const query = answer(parameters, this);
        if (query) onQuery(query);
        return query !== undefined;
      });
    }
    this.takeStrings((command, data) => {
      if (command === 8) return this.setLink(data);
      state.osc(command, data);
      for (const query of oscQueries(command, data, this)) onQuery(query);
    }, (name, data) => {
      const query = dcsQuery(name, data, this);
      if (query) onQuery(query);
    });
  }

  #obey(handled: boolean): boolean {
    const { state } = this;
    this.behave({
      origin: state.isOn(ORIGIN),
      autowrap: state.isOn(AUTOWRAP),
      reverseWrap: state.isOn(REVERSE_WRAP),
      insert: state.isOn(INSERT),
      newline: state.isOn(NEWLINE),
      charset: state.charsets.sets[state.charsets.active],
    });
    return handled;
  }
}
