import type { Size } from "../support/size.ts";
import type { ByteStream } from "./stream.ts";

export type Environment = Readonly<Record<string, string>>;

/** Whose console host runs an app on Windows: the one that dure carries, or Windows' own. */
export const CONSOLE_HOSTS = ["bundled", "system"] as const;
export type ConsoleHostKind = (typeof CONSOLE_HOSTS)[number];

/** The console host that an app runs on. */
export interface ConsoleHostChoice {
  readonly kind: ConsoleHostKind;
  /** Which file it is, or why it is not the bundled one. */
  readonly reason: string;
  /** Whether the bundled host was wanted and could not run. */
  readonly isFallback: boolean;
}

/** How a Windows console reads the bytes of programs that do not use UTF-16. */
export interface CodePages {
  readonly input: number;
  readonly output: number;
}

/** What to start, and where. */
export interface Launch {
  /** The program and its arguments. A bare name is looked up on the app's `PATH`. No shell. */
  readonly command: readonly string[];
  /** The app's working directory. The default is this process's. */
  readonly directory?: string;
  /** The environment to start from. The default is this process's. */
  readonly environment?: Environment;
  /** Set on top of `environment`, with names compared as the platform compares them. */
  readonly variables?: Environment;
  /** Names to leave out of `environment`. */
  readonly unset?: readonly string[];
  readonly size: Size;
  /** Whether a descendant that asks may leave the tree and outlive it. The default is no. */
  readonly allowBreakaway?: boolean;
  /**
   * Whether windows and daemons live on when the app exits by itself, as on a bare console. The
   * default is no: {@link Pseudoconsole.hangUp} ends the whole tree. Windows only.
   */
  readonly spareDetached?: boolean;
  /** The default is `DURE_CONSOLE_HOST`, or else "bundled", which falls back to "system". */
  readonly consoleHost?: ConsoleHostKind;
  /** The default is the system's OEM code page. Any other costs a process start. */
  readonly codePages?: CodePages;
  /** The row that the console starts on, counted from 0, to leave room for text above. Windows only. */
  readonly startRow?: number;
}

/** How an app ended. */
export interface ExitStatus {
  /** The unsigned 32-bit status; after a signal, 128 plus its number. */
  readonly code: number;
  /** The signal's name, on a platform that has them. */
  readonly signal?: string;
}

/** The status of an app that dure ended. */
export const FORCED_EXIT_CODE = 15;

/** What the operating system knows of a terminal's input. */
export interface InputState {
  /** Whether input is gathered into lines: `ENABLE_LINE_INPUT`, or `ICANON`. */
  readonly isLineMode: boolean;
  /**
   * How many characters wait for a program to read them, up to {@link MAX_UNREAD_COUNT}. It is 1 if
   * only other keys or mouse reports do.
   */
  readonly unread: number;
}

export const MAX_UNREAD_COUNT = 1000;

/** An app on a terminal of its own. The stream is that terminal's: VT out, keys in. */
export interface Pseudoconsole extends ByteStream {
  readonly pid: number;
  /** Windows only. */
  readonly consoleHost?: ConsoleHostChoice;
  /** Settles when the app itself has ended. Its output may still be on the way. */
  readonly exited: Promise<ExitStatus>;
  /** True only if the app is known to have no descendant. It is far cheaper than a process table. */
  isAlone?(): boolean;
  /** True only if input is known to go to the terminal's own line editor, and to no program's. */
  readsPlainLines?(): boolean;
  /** Whether the terminal echoes input that no program is reading yet, as a pty does. */
  readonly echoesTypeAhead?: boolean;
  /** Undefined if it cannot be told. On Windows the first of a series of calls starts a process. */
  inputState?(): Promise<InputState | undefined>;
  /**
   * Whether a thread of the app's tree or of its console host is running or waiting for a
   * processor. If not, all that they have written has been read by the time this resolves.
   */
  isBusy?(): Promise<boolean>;
  /** Throws if the platform refuses. */
  resize(size: Size): void;
  /**
   * Ends what is left of the process tree, then the terminal. The caller must go on reading: the
   * last output and then the end of the stream follow, and this may not resolve until they are read.
   *
   * With {@link Launch.spareDetached}, once the app has exited, only what is still attached to the
   * terminal is ended. The rest outlives {@link close}, and this process too.
   */
  hangUp(): Promise<void>;
  /**
   * Ends the tree and frees everything, without a reader: a pending read gives null and pending
   * writes reject. Safe to repeat, and needed after {@link hangUp} too.
   */
  close(): Promise<void>;
}

export interface PseudoconsoleBinding {
  /** Starts the app, or throws an error that names the cause and leaves nothing behind. */
  spawn(launch: Launch): Pseudoconsole;
}
