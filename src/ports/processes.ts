import type { Environment } from "./pseudoconsole.ts";

/** One process, for good: a pid alone is reused. */
export interface Owner {
  readonly pid: number;
  readonly createdAt: bigint;
}

/** One line of the system's table of processes. */
export interface ListedProcess extends Owner {
  /** Of the process that started it, which may have ended and passed its pid on. */
  readonly parentPid: number;
  /** The name of its program's file. */
  readonly name: string;
}

export type Liveness = "running" | "gone" | "unknown";

/** Whether a process will be ended along with whatever launched it. */
export type Tie = "none" | "confirmed" | "unknown";

/** The file that a command names, and how it was found. */
export interface Program {
  readonly image: string;
  readonly rule: "absolute path" | "launch directory" | "PATH";
}

/** A process that was started to outlive this one. Disposing only stops watching it. */
export interface DetachedProcess extends Disposable {
  readonly pid: number;
  /** Its exit status. Never settles once disposed. */
  readonly exited: Promise<number>;
  /** Ends it at once, with everything that it started. */
  terminate(): void;
}

export interface Processes {
  readonly ownPid: number;
  /** The identity of a process that this one holds open: itself or its child. */
  identify(pid: number): Owner;
  /** A pid that now belongs to another process counts as "gone". */
  stateOf(owner: Owner): Liveness;
  /** Every process that runs now. Empty if the system does not say. */
  list(): ListedProcess[];
  /** Ends the process and waits for that. False if it was gone already. */
  terminate(owner: Owner, timeoutMs: number): Promise<boolean>;
  /**
   * Starts `command` with no console, away from this process's directory, and outside its job if
   * that lets it leave. A job that does not, and that kills its members, is refused unless `tied`.
   */
  startDetached(command: readonly string[], options?: { readonly tied?: boolean }): DetachedProcess;
  /** Finds a program as a pseudoconsole's launch would. */
  locate(name: string, directory: string, environment: Environment): Program;
  ownTie(): Tie;
  isElevated(): boolean;
}

export function sameOwner(a: Owner, b: Owner): boolean {
  return a.pid === b.pid && a.createdAt === b.createdAt;
}
