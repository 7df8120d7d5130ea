export const ESC = "\x1b";
export const CSI = "\x1b[";
export const DCS = "\x1bP";
export const ST = "\x1b\\";

export const SAVE_CURSOR = "\x1b7";
export const RESTORE_CURSOR = "\x1b8";
export const RESET_PEN = "\x1b[m";

/** An operating system command. It ends in ST, so that a BEL in output is always a bell. */
export function osc(body: string): string {
  return `${ESC}]${body}${ST}`;
}

/** Opens the link `parameters;target`, or closes the open one. */
export function hyperlink(link: string | undefined): string {
  return osc(`8;${link ?? ";"}`);
}

/** Turns on or off the protection of new text against selective erasure. */
export function protection(on: boolean): string {
  return `${CSI}${on ? 1 : 0}"q`;
}

/** Sets or resets a mode, named as in a sequence: `4`, `?25`. */
export function setMode(mode: string, on: boolean): string {
  return `${CSI}${mode}${on ? "h" : "l"}`;
}

/** Moves the cursor to a position that counts from zero. */
export function moveTo(column: number, row: number): string {
  return `${CSI}${row + 1};${column + 1}H`;
}
