import { MODES, SYNCHRONIZED_UPDATE } from "./mode_table.ts";
import { CSI, osc } from "./sequences.ts";

const BASIC_COLORS = Array.from({ length: 16 }, (_, index) => `4;${index}`);

const MODES_TO_ASK = Object.keys(MODES).filter((mode) =>
  mode === SYNCHRONIZED_UPDATE || MODES[mode]?.terminalOnly && /^\?\d{4}/.test(mode)
);

/**
 * What to ask a terminal, so that the model can answer for it once it has gone. It must come before
 * a restore, which may change the colours. The last query is DA1, which every terminal answers, so
 * its reply ends the others.
 */
export const TERMINAL_QUERIES: string = [
  ...["10", "11", "12", ...BASIC_COLORS].map((slot) => osc(`${slot};?`)),
  ...MODES_TO_ASK.map((mode) => `${CSI}${mode}$p`),
  ...["?996n", "16t", "?u", ">q", ">c", "c"].map((query) => CSI + query),
].join("");
