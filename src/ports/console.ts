import type { Size } from "../support/size.ts";

/** What came from the user's terminal in one go. */
export interface ConsoleInput {
  /** Keys, mouse reports, pastes and replies, as VT. It may end inside a sequence. */
  readonly text: string;
  readonly resized: boolean;
  /** Whether more was waiting than one read holds. */
  readonly isCut: boolean;
  /** Given when the link to a remote terminal is lost, or is back. Keys in between are dropped. */
  readonly isLinked?: boolean;
}

/** The user's console while dure has it: nothing echoed, nothing interpreted. */
export interface RawConsole {
  /** The next input, or null once released. One read at a time. */
  read(): Promise<ConsoleInput | null>;
  /** Returns when the console has taken the text, which on a slow link takes time. */
  write(text: string): void;
  /** A remote terminal's `write` returns at once. This waits until more should be written. */
  room?(): Promise<void> | undefined;
  /** Undoes every change, and throws the first failure only after trying them all. */
  release(): Promise<void>;
}

/** The console that this process runs on. */
export interface Console {
  /** Whether both input and output are a console, and not a file or a pipe. */
  isInteractive(): boolean;
  size(): Size;
  /** The processes that share it. */
  processIds(): number[];
  /** For a remote terminal: the address of the session that it is in, if it is in one. */
  readonly within?: string;
  /** One at a time. If it throws, nothing has changed. */
  takeOver(): RawConsole;
}
