import type { Files } from "../../ports/files.ts";
import { UsageError } from "../../support/errors.ts";

const MIB = 1024 * 1024;

/**
 * The text of a file without its byte order mark, or nothing if there is no such file.
 *
 * @throws {UsageError} If it is too large, or is not UTF-8.
 */
export async function readText(
  files: Files,
  path: string,
  limitMib: number,
): Promise<string | undefined> {
  const bytes = await files.read(path, limitMib * MIB);
  if (bytes && bytes.length > limitMib * MIB) {
    throw new UsageError(`${path}: the file is over the limit of ${limitMib} MiB\nSplit it up`);
  }
  try {
    return bytes && new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new UsageError(`${path}: the file is not UTF-8 text\nSave it as UTF-8`, { cause });
  }
}
