import type { Screen } from "../../screen/screen.ts";
import { UsageError } from "../../support/errors.ts";

/** A readiness marker is a prefix, a token that is new in the run, and `>>`. */
export const DEFAULT_MARKER_PREFIX = "<<termverify.ready:";

const TOKEN_AND_END = /([\w.-]{1,64})>>/y;
const UNFINISHED_TOKEN = /(?:[\w.-]{1,64}>?)?$/y;

/** @throws {UsageError} If markers with this prefix could not be told from other text. */
export function checkMarkerPrefix(prefix: string): void {
  const refuse = (rule: string) =>
    new UsageError(
      `The marker prefix ${JSON.stringify(prefix)} must ${rule}\n` +
        `Choose one like ${DEFAULT_MARKER_PREFIX}`,
    );
  if (/(?! )[\p{C}\p{Z}]/u.test(prefix)) throw refuse("be printable");
  if (prefix.includes(">>")) throw refuse('not hold ">>"');
  // Otherwise a stray prefix and the real marker after it would read as one marker.
  if (!/[^\w.-]/.test(prefix)) throw refuse("hold a character that no token can, such as a colon");
}

/** Finds readiness markers in printed text, however it is cut into pieces. */
export class MarkerScanner {
  #prefix: string;
  /** A console host that repaints shows old markers again. */
  #seen = new Set<string>();
  #tail = "";
  #untaken = 0;
  /** Whether the cursor has moved in the middle of what might have been the next marker. */
  #interrupted = false;

  constructor(prefix: string) {
    this.#prefix = prefix;
  }

  /** The end of the text so far, if it may yet become a marker. Nothing else is kept. */
  get tail(): string {
    return this.#tail;
  }

  /** Uses up one marker, if there is one. A surplus marker thus ends the next epoch. */
  take(): boolean {
    if (this.#untaken === 0) return false;
    this.#untaken--;
    return true;
  }

  /** Takes what `Screen.onText` reports. */
  feed(piece: string): void {
    this.#interrupted ||= piece === "\n" && this.#tail !== "";
    this.#tail = this.#scan(this.#tail + piece);
  }

  /**
   * Looks on the screen for a marker that wraps. To scroll in the middle of a line, a console host
   * from before 1.22 moves the cursor and prints a character again, so only the screen has it whole.
   */
  lookAt(screen: Screen): void {
    if (!this.#interrupted) return;
    let line = "";
    for (let index = 0, row; (row = screen.row(index)); index++) {
      line = row.wrapped ? line + row.text : row.text;
      if (row.wrapped && !screen.row(index + 1)?.wrapped) this.#scan(line);
    }
  }

  /** Counts the new markers in `text`, and gives its end if that may yet become one. */
  #scan(text: string): string {
    const prefix = this.#prefix;
    let from = 0;
    for (let start; (start = text.indexOf(prefix, from)) >= 0;) {
      TOKEN_AND_END.lastIndex = UNFINISHED_TOKEN.lastIndex = start + prefix.length;
      const token = TOKEN_AND_END.exec(text)?.[1];
      if (token !== undefined && !this.#seen.has(token)) {
        this.#seen.add(token);
        this.#untaken++;
        this.#interrupted = false;
        from = TOKEN_AND_END.lastIndex;
      } else if (UNFINISHED_TOKEN.test(text)) {
        return text.slice(start);
      } else {
        from = start + 1;
      }
    }
    let start = text.indexOf(prefix[0], Math.max(from, text.length - prefix.length + 1));
    while (start >= 0 && !prefix.startsWith(text.slice(start))) {
      start = text.indexOf(prefix[0], start + 1);
    }
    return start < 0 ? "" : text.slice(start);
  }
}
