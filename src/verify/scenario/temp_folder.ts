import { basename, join } from "@std/path";
import type { Files } from "../../ports/files.ts";
import type { TempContents } from "./scenario.ts";

/** Stands for the temporary folder in a command, a variable or a path. */
export const TEMP_PLACEHOLDER = "${tempDir}";

/** A new, empty folder. Disposing removes it with all that it holds. */
export interface TempFolder extends AsyncDisposable {
  readonly path: string;
  /** Copies a file, or a folder in depth, with permissions and with links followed. */
  copy(from: string, to: string): Promise<void>;
}

export async function fillFolder(
  folder: TempFolder,
  { copy = [], files: texts = {} }: TempContents,
  files: Files,
): Promise<void> {
  for (const path of copy) {
    const isFile = await files.kindOf(path) === "file";
    await folder.copy(path, isFile ? join(folder.path, basename(path)) : folder.path);
  }
  for (const [path, text] of Object.entries(texts)) {
    await files.replace(join(folder.path, path), text);
  }
}
