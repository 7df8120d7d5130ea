import type { Clock } from "./clock.ts";
import type { Folder, LogFile } from "./folder.ts";
import type { Processes } from "./processes.ts";
import type { CodePages, Environment, PseudoconsoleBinding } from "./pseudoconsole.ts";
import type { Transport } from "./transport.ts";

/** Where this process finds itself. */
export interface Surroundings {
  /** The variables that this process was started with, less any that its runtime added. */
  environment(): Environment;
  /** Those of this process's console. Undefined if it has none. */
  codePages(): CodePages | undefined;
  /** One variable, with its name compared as the platform compares names. */
  variable(name: string): string | undefined;
  /** Resolves `path` against the current directory. It need not exist. */
  absolutePath(path: string): string;
  /** The one spelling of an existing directory, so that equal directories are equal strings. */
  canonicalPath(path: string): string;
  /** The store's folder when the user names none. */
  defaultHome(): string;
  /** Whether the system is ending this user's programs, for a logoff, a reboot or a shutdown. */
  isShuttingDown(): boolean;
}

/** Everything that sessions need from the operating system, apart from the user's console. */
export interface Host {
  readonly clock: Clock;
  readonly transport: Transport;
  readonly processes: Processes;
  readonly binding: PseudoconsoleBinding;
  readonly surroundings: Surroundings;
  openFolder(path: string): Folder;
  openLog(path: string): Promise<LogFile>;
}
