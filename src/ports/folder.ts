/** A folder that several processes change at once. Each call is atomic, and any may throw. */
export interface Folder {
  readonly path: string;
  /** For messages. */
  pathOf(name: string): string;
  /** The names in it. A folder that does not exist yet has none. */
  list(): string[];
  /** Undefined if there is no such file. */
  read(name: string): Promise<string | undefined>;
  /** Creates the folder if need be, and resolves once the text is on disk. Not atomic: stage it. */
  write(name: string, text: string): Promise<void>;
  /** False if `to` exists and `replace` is not set. */
  rename(from: string, to: string, options: { replace: boolean }): Promise<boolean>;
  /**
   * Deletes the very file whose text passed `test`, even if the name has moved on to another since.
   * False if there was no file, or it did not pass.
   */
  deleteIf(name: string, test: (text: string) => boolean): Promise<boolean>;
  /** Held until disposed or until this process ends. Undefined while another process holds it. */
  lock(name: string): Promise<Lock | undefined>;
  /** Lets nobody change or delete a file, this process included, until disposed or until it ends. */
  protect(name: string): Promise<Disposable>;
}

export interface Lock extends Disposable {
  /** Gives the lock's file a text, for others to read. Call it once. */
  label(text: string): void;
}

/** A file that only grows, and that others may read meanwhile. A hung disk blocks no call. */
export interface LogFile {
  /** One at a time. `bytes` must stay unchanged until it has settled. */
  append(bytes: Uint8Array): Promise<void>;
  /** Call it once, after the last append has settled. */
  close(): Promise<void>;
}
