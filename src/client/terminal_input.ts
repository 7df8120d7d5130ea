import type { Chord } from "../keys/chord.ts";
import { InputScanner, type Piece } from "../keys/input_scanner.ts";
import type { Clock } from "../ports/clock.ts";
import type { RawConsole } from "../ports/console.ts";

/** After this long, an ESC is the Escape key and not the start of a sequence. */
export const ESCAPE_MS = 10;
/** The same, when it was only our buffer that cut the input there. */
const CUT_SEQUENCE_MS = 1000;

export interface InputHandlers {
  onPiece(piece: Piece): void;
  onResize(): void;
}

/** Reads the user's terminal until it is released, passing on whole sequences only. */
export async function readTerminal(
  console: RawConsole,
  clock: Clock,
  detachKey: Chord | undefined,
  { onPiece, onResize }: InputHandlers,
): Promise<void> {
  const scanner = new InputScanner({ detachKey });
  let flush: Disposable | undefined;
  try {
    for (let input; (input = await console.read());) {
      flush?.[Symbol.dispose]();
      if (input.resized) onResize();
      scanner.push(input.text).forEach(onPiece);
      flush = scanner.holding
        ? clock.after(
          input.isCut ? CUT_SEQUENCE_MS : ESCAPE_MS,
          () => scanner.flush().forEach(onPiece),
        )
        : undefined;
    }
  } finally {
    flush?.[Symbol.dispose]();
  }
}
