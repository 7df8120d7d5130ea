import { basename, dirname, join } from "@std/path";
import type { DirectoryEntry, Files } from "../../src/ports/files.ts";
import { DureError, messageOf, UsageError } from "../../src/support/errors.ts";

/** What to read first from a pipe, which has no size. */
const FIRST_READ_BYTES = 64 * 1024;

/** The machine's own files. */
export const denoFiles: Files = {
  read: (path, limit) => attempt("read", path, () => unlessMissing(readUpTo(path, limit + 1))),
  replace: (path, content) => attempt("write", path, () => replace(path, content)),
  create: (path, content) =>
    attempt("write", path, () => Deno.writeTextFile(path, content, { createNew: true })),
  makeDirectory: (path) => attempt("write", path, () => Deno.mkdir(path, { recursive: true })),
  kindOf: (path) =>
    attempt("read", path, async () => {
      const info = await unlessMissing(Deno.stat(path));
      return info && (info.isDirectory ? "directory" : "file");
    }),
  list: (path) => attempt("list", path, () => Array.fromAsync(entriesOf(path))),
  realPath: (path) => attempt("read", path, () => Deno.realPath(path)),
};

async function* entriesOf(directory: string): AsyncGenerator<DirectoryEntry> {
  for await (const entry of Deno.readDir(directory)) {
    const { name, isSymlink: isLink } = entry;
    const target = isLink ? await Deno.stat(join(directory, name)).catch(() => undefined) : entry;
    const kind = target?.isDirectory ? "directory" : target?.isFile ? "file" : "other";
    yield { name, kind, isLink };
  }
}

async function readUpTo(path: string, most: number): Promise<Uint8Array> {
  using file = await Deno.open(path);
  const { size } = await file.stat();
  // The byte to spare lets the read that finds the end do so without a larger buffer.
  let bytes = new Uint8Array(Math.min(most, size ? size + 1 : FIRST_READ_BYTES));
  let length = 0;
  while (length < most) {
    if (length === bytes.length) {
      bytes = new Uint8Array(bytes.buffer.transfer(Math.min(most, length * 2)));
    }
    const count = await file.read(bytes.subarray(length));
    if (count === null) break;
    length += count;
  }
  return bytes.subarray(0, length);
}

async function replace(given: string, content: Uint8Array | string): Promise<void> {
  const existing = await unlessMissing(Deno.stat(given));
  // A rename would put a plain file in the place of a device or a pipe.
  if (existing && !existing.isFile) throw new Error("it is not a regular file");
  // A link stays a link: what it points to is replaced.
  const path = existing && (await Deno.lstat(given)).isSymlink ? await Deno.realPath(given) : given;
  await Deno.mkdir(dirname(path), { recursive: true });
  // A sibling, because a rename is atomic only within one volume.
  const temporary = join(
    dirname(path),
    `.${basename(path)}.${crypto.randomUUID().slice(0, 8)}.tmp`,
  );
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  try {
    await Deno.writeFile(temporary, bytes, { createNew: true, mode: existing?.mode ?? undefined });
    await Deno.rename(temporary, path);
  } catch (error) {
    // The first failure is the one to report.
    await Deno.remove(temporary).catch(() => {});
    throw error;
  }
}

async function unlessMissing<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

async function attempt<T>(verb: string, path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    const reason = messageOf(cause).replace(/ \(os error .*/s, "");
    // Input that cannot be read is bad input, and must not pass for a failed test or a difference.
    throw new (verb === "write" ? DureError : UsageError)(
      `Cannot ${verb} ${path}: ${reason}\nCheck the path, and that you may ${verb} it`,
      { cause },
    );
  }
}
