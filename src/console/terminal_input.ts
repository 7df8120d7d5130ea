import { type HotKeys, InputScanner, type Piece } from "../keys/input_scanner.ts";
import type { Clock } from "../ports/clock.ts";
import type { RawConsole } from "../ports/console.ts";

/** After this long, an ESC is the Escape key and not the start of a sequence. */
export const ESCAPE_MS = 10;
/** The same for what cannot be a key, or was only cut there by our buffer: its rest is coming. */
export const CUT_SEQUENCE_MS = 1000;

/** Nobody types this many key records between two reads. */
const BURST_RECORDS = 128;
/** A burst lasts until no read has been this long for that much time. */
const BURST_LENGTH = 128;
export const BURST_GAP_MS = 100;

export interface InputHandlers {
  onPiece(piece: Piece): void;
  onResize(): void;
  /** Called when a paste starts to arrive as key records, and again when it is over. */
  onBurst(isUnderway: boolean): void;
  /** Called when the link to a remote terminal is lost, and when it is back. */
  onLink?(isUp: boolean): void;
}

/** Reads the user's terminal until it is released, passing on whole sequences only. */
export async function readTerminal(
  console: RawConsole,
  clock: Clock,
  keys: HotKeys,
  { onPiece, onResize, onBurst, onLink }: InputHandlers,
): Promise<void> {
  let scanner = new InputScanner(keys);
  let flush: Disposable | undefined;
  let burst: Disposable | undefined;
  try {
    for (let input; (input = await console.read());) {
      const { text, resized, isCut, isLinked } = input;
      flush?.[Symbol.dispose]();
      if (resized) onResize();
      if (isLinked !== undefined) {
        // The rest of a sequence or a paste that the link cut will never come.
        scanner = new InputScanner(keys);
        onLink?.(isLinked);
      }
      if (burst ? text.length >= BURST_LENGTH : isCut && countRecords(text) >= BURST_RECORDS) {
        if (burst) burst[Symbol.dispose]();
        else onBurst(true);
        burst = clock.after(BURST_GAP_MS, () => {
          burst = undefined;
          onBurst(false);
        });
      }
      scanner.push(text).forEach(onPiece);
      flush = scanner.holding
        ? clock.after(
          scanner.holdingKey && !isCut ? ESCAPE_MS : CUT_SEQUENCE_MS,
          () => scanner.flush().forEach(onPiece),
        )
        : undefined;
    }
  } finally {
    flush?.[Symbol.dispose]();
    burst?.[Symbol.dispose]();
  }
}

function countRecords(text: string): number {
  return text.split("_\x1b[").length;
}
