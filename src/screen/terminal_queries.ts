import { MODES, SYNCHRONIZED_UPDATE } from "./mode_table.ts";
import { CSI, osc } from "./sequences.ts";

const BASIC_COLORS = Array.from({ length: 16 }, (_, index) => `4;${index}`);

const MODES_TO_ASK = Object.keys(MODES).filter((mode) =>
  mode === SYNCHRONIZED_UPDATE || MODES[mode]?.terminalOnly && /^\?\d{4}/.test(mode)
);

/**
 * What to ask a terminal, by the kind of the reply, so that the model can answer for it once it has
 * gone. It must come before a restore, which may change the colours. The last query is DA1, which
 * every terminal answers, so its reply ends the others.
 */
export const TERMINAL_QUERIES: ReadonlyMap<string, string> = new Map([
  ...["10", "11", "12", ...BASIC_COLORS].map((slot) =>
    [`color ${slot}`, osc(`${slot};?`)] as const
  ),
  ...MODES_TO_ASK.map((mode) => [`mode ${mode}`, `${CSI}${mode}$p`] as const),
  ["color-scheme", `${CSI}?996n`],
  ["window 6", `${CSI}16t`],
  ["kitty-flags", `${CSI}?u`],
  ["version", `${CSI}>q`],
  ["secondary-attributes", `${CSI}>c`],
  ["primary-attributes", `${CSI}c`],
]);
