/** A user's files: scenarios, snapshots, transcripts and reports. Failures name the path. */
export interface Files {
  /**
   * The file's bytes, or nothing if there is no such file. Reading stops one byte past `limit`, so
   * the caller can refuse a huge file without having loaded it.
   */
  read(path: string, limit: number): Promise<Uint8Array | undefined>;
  /**
   * Writes the file, making its folder if need be. Whatever happens, the path holds either all of
   * the old content or all of the new.
   */
  replace(path: string, content: Uint8Array | string): Promise<void>;
  /** Writes a new file in a folder that exists. It fails if anything is at the path. */
  create(path: string, content: string): Promise<void>;
  /** Makes the folder and those above it, unless they are there. */
  makeDirectory(path: string): Promise<void>;
  /** Follows links. Gives nothing if nothing is there. */
  kindOf(path: string): Promise<"file" | "directory" | undefined>;
  list(directory: string): Promise<DirectoryEntry[]>;
  /** The absolute path with every link resolved. */
  realPath(path: string): Promise<string>;
}

export interface DirectoryEntry {
  readonly name: string;
  /** For a link, that of its target. A pipe, a device and a broken link are `other`. */
  readonly kind: "file" | "directory" | "other";
  readonly isLink: boolean;
}
