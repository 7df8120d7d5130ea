// Answers `read`: the main screen's finished lines, taken from the history at the client's pace.

import type { LineReading } from "../../screen/history/numbered_lines.ts";
import type { Screen } from "../../screen/screen.ts";
import { DureError, UsageError } from "../../support/errors.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import type { Message } from "../protocol/messages.ts";
import {
  type GivenLines,
  linesOnScreen,
  recallGiven,
  rememberGiven,
  rewrittenLines,
} from "./given_lines.ts";
import { nextCall, PART_LENGTH, type Responder, Turns } from "./responder.ts";

/** The lines to send, as they were at one moment. */
interface Selection extends Pick<LineReading, "pieces" | "next" | "dropped"> {
  /** The number that the first line has, unless it is missing. Absent if gaps are no loss. */
  readonly first?: number;
  /** Whether the app had ended, so that no line can follow. */
  readonly isLast: boolean;
}

/** Sends `lines` messages: at least one, and with `follow` more until the app has ended. */
export async function sendLines(
  responder: Responder,
  terminal: Terminal,
  { request, since, tail, follow }: Message<"read">,
): Promise<void> {
  const { model, frames, exits } = terminal;
  const { screen } = model;
  let given: GivenLines = since === undefined ? new Map() : recallGiven(screen, since);
  for (;; tail = undefined) {
    const { selection, rewritten, line } = await terminal.look(() => {
      if (model.screen !== screen) throw new DureError("The session has lost its history");
      const { hasExited: unfinished } = terminal;
      const selection = select(screen, { since, tail }, unfinished);
      const rewritten: GivenLines = since === undefined || tail !== undefined
        ? new Map()
        : rewrittenLines(screen, given, { cursor: since, unfinished });
      const line = screen.lineNumber;
      // Lines that the app has gone back above stay as the reader has them, until they end again.
      const open = [...new Map([...given, ...rewritten])].filter(([number]) => number >= line);
      given = new Map([...open, ...linesOnScreen(screen)]);
      return { selection, rewritten, line };
    });
    for (const [number, text] of rewritten) {
      const pieces = [{ line: number, text, marks: [], ends: true }].values();
      await sendSelection(responder, request, {
        pieces,
        next: number + 1,
        dropped: 0,
        isLast: false,
      });
    }
    since = await sendSelection(responder, request, selection);
    if (!follow) return rememberGiven(screen, since, given);
    if (selection.isLast) return;
    // A display that is redrawn in place leaves the cursor on its line, and is not given each time.
    while (!terminal.hasExited && model.screen === screen && screen.lineNumber === line) {
      await nextCall([frames.changes, exits], responder.signal);
    }
  }
}

function select(
  screen: Screen,
  { since, tail }: Pick<Message<"read">, "since" | "tail">,
  isLast: boolean,
): Selection {
  const read = (since?: number) => screen.readLines({ since, unfinished: isLast });
  const all = read(since);
  // The line that an app ended on is finished too, and the cursor after it is one more.
  if (since !== undefined && since > all.highest + Number(isLast)) {
    throw new UsageError(
      `The session has not reached line ${since}\n` +
        'Give a cursor that "read" or "exec" gave for this session',
    );
  }
  const whole = { ...all, first: since, isLast };
  if (since === undefined) whole.dropped = screen.droppedLines;
  if (tail === undefined) return whole;

  const oldest = read(since).pieces.find(() => true)?.line ?? all.next;
  const hasOpenLine = isLast && read(all.next).pieces.some(({ text }) => text !== "");
  const end = all.next + Number(hasOpenLine);
  // Clearing the screen skips numbers, so the last lines may start further back than their count.
  for (let skipped = 0; end - tail - skipped > oldest;) {
    const last = read(end - tail - skipped);
    if (last.dropped <= skipped) return { ...last, dropped: 0, isLast };
    skipped = last.dropped;
  }
  // Of the lines that are lost, only those within the tail were asked for.
  return { ...whole, dropped: Math.min(whole.dropped, Math.max(tail - (end - oldest), 0)) };
}

/** Gives the cursor after the last line. A gap in the numbers always starts a new message. */
async function sendSelection(
  { channel, clock, signal }: Responder,
  request: number,
  { pieces, first, next, dropped: allDropped, isLast }: Selection,
): Promise<number> {
  const turns = new Turns(clock);
  let [text, cursor, isMidLine] = ["", first, false];
  let dropped = first === undefined ? allDropped : 0;
  let unreported = allDropped - dropped;
  const flush = async () => {
    signal.throwIfAborted();
    await channel.send({ type: "lines", request, text, cursor: cursor!, dropped });
    [text, dropped] = ["", 0];
  };
  for (const piece of pieces) {
    const gap = piece.line - (cursor ?? piece.line);
    if (text !== "" && (gap > 0 || text.length >= PART_LENGTH)) await flush();
    const lost = Math.min(gap, unreported);
    dropped += lost;
    unreported -= lost;
    text += piece.ends ? `${piece.text}\n` : piece.text;
    cursor = piece.line + Number(piece.ends);
    isMidLine = !piece.ends && (isMidLine || piece.text !== "");
    if (turns.isOver) await turns.next();
  }
  if (isLast && isMidLine) [text, cursor] = [`${text}\n`, cursor! + 1];
  if (text !== "" && cursor! < next) await flush();
  cursor = Math.max(cursor ?? 0, next);
  dropped += unreported;
  await flush();
  return cursor;
}
