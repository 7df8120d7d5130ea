/** The files of a machine, by path. */
export class MemoryDisk {
  files = new Map();
  locks = new Set();

  names(folder) {
    return [...this.files.keys()].filter((path) => path.startsWith(`${folder}/`))
      .map((path) => path.slice(folder.length + 1)).sort();
  }

  /** The folder at `path`, as `process` sees it. */
  folder(path, process) {
    const { files, locks } = this;
    const pathOf = (name) => `${path}/${name}`;
    const remove = (name) => {
      process.machine.onUnlink(files.get(pathOf(name)), process);
      return files.delete(pathOf(name));
    };
    const call = (verb, name, action) => process.call(`folder.${verb}`, action, name);
    return {
      path,
      pathOf,
      list: () => process.callNow("folder.list", () => this.names(path)),
      read: (name) => call("read", name, () => files.get(pathOf(name))),
      async write(name, text) {
        await call("write", name, () => files.set(pathOf(name), ""));
        await call("flush", name, () => files.set(pathOf(name), text));
      },
      rename: (from, to, { replace }) =>
        call("rename", to, () => {
          if (!files.has(pathOf(from))) throw new Error(`${from} does not exist`);
          if (files.has(pathOf(to)) && !(replace && remove(to))) return false;
          files.set(pathOf(to), files.get(pathOf(from)));
          return files.delete(pathOf(from));
        }),
      deleteIf: (name, test) =>
        call("delete", name, () => {
          return files.has(pathOf(name)) && test(files.get(pathOf(name))) && remove(name);
        }),
      lock: (name) =>
        call("lock", name, () => {
          if (locks.has(pathOf(name))) return undefined;
          locks.add(pathOf(name));
          return process.hold(() => locks.delete(pathOf(name)));
        }),
    };
  }

  log(path, process) {
    const { files } = this;
    const decoder = new TextDecoder();
    process.callNow("log.open", () => files.set(path, files.get(path) ?? ""));
    const append = (bytes) => files.get(path) + decoder.decode(bytes, { stream: true });
    return {
      ...process.hold(() => {}),
      append: (bytes) => process.callNow("log.append", () => files.set(path, append(bytes))),
    };
  }
}
