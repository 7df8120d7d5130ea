// A file of the store is written under a name of the writer's own and then renamed, so that it
// appears whole or not at all, whenever the writer may die.

import type { Folder } from "../../ports/folder.ts";
import type { Owner } from "../../ports/processes.ts";

const STAGING_FILE = /^staging-(\d+)-(\d+)-\d+\.tmp$/;
let stagedFiles = 0;

/** Writes `text` to a file of `writer`'s, for `place` to rename. It is deleted if that throws. */
export async function withStaged<T>(
  folder: Folder,
  writer: Owner,
  text: string,
  place: (file: string) => Promise<T>,
): Promise<T> {
  const file = `staging-${writer.pid}-${writer.createdAt}-${stagedFiles++}.tmp`;
  try {
    await folder.write(file, text);
    return await place(file);
  } catch (error) {
    await discardFile(folder, file);
    throw error;
  }
}

export async function replaceFile(
  folder: Folder,
  writer: Owner,
  file: string,
  text: string,
): Promise<void> {
  await withStaged(
    folder,
    writer,
    text,
    (staged) => folder.rename(staged, file, { replace: true }),
  );
}

/** Who was writing a staging file. Undefined for any other file. */
export function stagerOf(file: string): Owner | undefined {
  const [, pid, createdAt] = STAGING_FILE.exec(file) ?? [];
  return pid ? { pid: Number(pid), createdAt: BigInt(createdAt) } : undefined;
}

/** Deletes a file if it can. One that is left goes with a later listing's sweep. */
export async function discardFile(folder: Folder, file: string): Promise<void> {
  await folder.deleteIf(file, () => true).catch(() => {});
}
