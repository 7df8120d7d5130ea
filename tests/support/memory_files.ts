import { basename, dirname, resolve } from "@std/path";

/** Files in a map. A folder exists while it holds a file. */
export class MemoryFiles {
  #contents = new Map();
  /** The path of each write, in order. */
  written = [];

  constructor(texts = {}) {
    for (const [path, text] of Object.entries(texts)) this.replace(path, text);
    this.written = [];
  }

  text(path) {
    return new TextDecoder().decode(this.#contents.get(resolve(path)));
  }

  read(path, limit) {
    return Promise.resolve(this.#contents.get(resolve(path))?.subarray(0, limit + 1));
  }

  replace(path, content) {
    const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
    this.#contents.set(resolve(path), bytes);
    this.written.push(path.replaceAll("\\", "/"));
    return Promise.resolve();
  }

  async kindOf(path) {
    if (this.#contents.has(resolve(path))) return "file";
    return (await this.list(path)).length > 0 ? "directory" : undefined;
  }

  async create(path, content) {
    if (await this.kindOf(path)) throw new Error(`Cannot write ${path}: it exists`);
    await this.replace(path, content);
  }

  async makeDirectory() {}

  realPath(path) {
    return Promise.resolve(resolve(path));
  }

  list(directory) {
    const entries = new Map();
    for (const file of this.#contents.keys()) {
      for (let path = file; path !== dirname(path); path = dirname(path)) {
        if (dirname(path) !== resolve(directory)) continue;
        const kind = path === file ? "file" : "directory";
        entries.set(path, { name: basename(path), kind, isLink: false });
      }
    }
    return Promise.resolve([...entries.values()]);
  }
}
