/** The files of a machine, by path. */
export class MemoryDisk {
  files = new Map();
  /** The texts of the locks that are held. */
  locks = new Map();
  /** A `{ path }` for each protection that is held. */
  protections = new Set();

  /** Deletes a file as if in the moment between two protections. */
  delete(path) {
    this.files.delete(path);
    for (const each of this.protections) if (each.path === path) this.protections.delete(each);
  }

  isProtected(path) {
    return [...this.protections].some((protection) => protection.path === path);
  }

  names(folder) {
    return [...this.files.keys()].filter((path) => path.startsWith(`${folder}/`))
      .map((path) => path.slice(folder.length + 1)).sort();
  }

  /** The folder at `path`, as `process` sees it. */
  folder(path, process) {
    const { files, locks, protections } = this;
    const pathOf = (name) => `${path}/${name}`;
    const demandUnprotected = (name) => {
      if (this.isProtected(pathOf(name))) throw new Error(`${name} is in use`);
    };
    const remove = (name) => {
      demandUnprotected(name);
      process.machine.onUnlink(files.get(pathOf(name)), process);
      return files.delete(pathOf(name));
    };
    const call = (verb, name, action) => process.call(`folder.${verb}`, action, name);
    return {
      path,
      pathOf,
      list: () => process.callNow("folder.list", () => this.names(path)),
      read: (name) => call("read", name, () => files.get(pathOf(name)) ?? locks.get(pathOf(name))),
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
          demandUnprotected(name);
          return files.has(pathOf(name)) && test(files.get(pathOf(name))) && remove(name);
        }),
      lock: (name) =>
        call("lock", name, () => {
          if (locks.has(pathOf(name))) return undefined;
          locks.set(pathOf(name), "");
          return {
            ...process.hold(() => locks.delete(pathOf(name))),
            label: (text) =>
              process.callNow("folder.label", () => process.alive && locks.set(pathOf(name), text)),
          };
        }),
      protect: (name) =>
        call("protect", name, () => {
          if (!files.has(pathOf(name))) throw new Error(`${name} does not exist`);
          const protection = { path: pathOf(name) };
          protections.add(protection);
          return process.hold(() => protections.delete(protection));
        }),
    };
  }

  /** Each append waits for `logStall`, as it would on a hung share. */
  async log(path, process) {
    const { files } = this;
    const decoder = new TextDecoder();
    await process.call("log.open", () => files.set(path, files.get(path) ?? ""));
    const held = process.hold(() => {});
    const append = async (bytes) => {
      await this.logStall;
      files.set(path, files.get(path) + decoder.decode(bytes, { stream: true }));
    };
    return {
      append: (bytes) => process.call("log.append", () => append(bytes)),
      close: () => Promise.resolve(held[Symbol.dispose]()),
    };
  }
}
