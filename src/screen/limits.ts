// What the model keeps of an app's output. The relay is never limited: an attached terminal gets
// every byte. Lengths are in UTF-16 code units.

/** The longest escape sequence that is remembered. A longer one is skipped to its end. */
export const MAX_SEQUENCE_LENGTH = 65_536;

/** A longer title is cut. */
export const MAX_TITLE_LENGTH = 4096;

/** The text of a link with a longer target is kept as plain text. Browsers stop near 2,000. */
export const MAX_LINK_LENGTH = 8192;

/** The history's size in bytes. A million lines of 120 characters fit. */
export const MAX_HISTORY_BYTES = 128 * 1024 * 1024;

/** A cell takes no more combining marks past this length. The longest emoji needs 15. */
export const MAX_CELL_LENGTH = 256;

/** The most copies that one repeat sequence prints, as in the console host. */
export const MAX_REPEAT = 65_535;

/** The most prompt marks in one row, together with the tabs at its right edge. */
export const MAX_ROW_ANNOTATIONS = 64;

/** A prompt mark with longer parameters is kept without them. */
export const MAX_MARK_LENGTH = 1024;

/** The most program status records. The one that was reported longest ago gives way. */
export const MAX_STATUS_RECORDS = 256;

/** The depth of each stack: titles, pointer shapes, kitty flags. The oldest entry gives way. */
export const MAX_STACK_DEPTH = 16;
