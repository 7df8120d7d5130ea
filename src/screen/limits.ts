import { MAX_SIDE } from "../support/size.ts";

// What the model keeps of an app's output. The relay is never limited: an attached terminal gets
// every byte. Lengths are in UTF-16 code units.

/** The longest escape sequence that is remembered. A longer one is skipped to its end. */
export const MAX_SEQUENCE_LENGTH = 65_536;

/** A longer title is cut. */
export const MAX_TITLE_LENGTH = 4096;

/** The text of a link with a longer target is kept as plain text. Browsers stop near 2,000. */
export const MAX_LINK_LENGTH = 8192;

/** The total for all link targets. Past it, the least recently used become plain text. */
export const MAX_LINKS_LENGTH = 2_000_000;

/** A cell takes no more combining marks past this length. A flag of Scotland needs 14. */
export const MAX_CELL_LENGTH = 32;

/** The most copies that one repeat sequence prints: a row of the widest terminal. */
export const MAX_REPEAT = MAX_SIDE;

/** The depth of the title stack and of each kitty keyboard stack. The oldest entry gives way. */
export const MAX_STACK_DEPTH = 16;
