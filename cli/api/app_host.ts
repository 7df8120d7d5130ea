/** What scenarios and the test API need of this machine. */
import { join } from "@std/path";
import { sleep, systemClock } from "../../src/ports/clock.ts";
import { DureError, messageOf } from "../../src/support/errors.ts";
import type { AppHost } from "../../src/verify/scenario/scenario_app.ts";
import type { TempFolder } from "../../src/verify/scenario/temp_folder.ts";
import type { Origin } from "../roles/own_command.ts";
import { platformBinding, resolveDirectory } from "./adapter.ts";
import { denoFiles } from "./files.ts";

/** Windows refuses to remove a folder while a dying process or a virus scanner still uses it. */
const REMOVAL = { attempts: 40, pauseMs: 50 };

export function platformHost(origin: Origin): AppHost {
  const binding = platformBinding(origin);
  return { files: denoFiles, clock: systemClock, binding, resolveDirectory, makeTempFolder };
}

async function makeTempFolder(): Promise<TempFolder> {
  const making = Deno.makeTempDir({ prefix: "dure-" }).then(Deno.realPath);
  const path = await explaining("make a temporary folder", making);
  return {
    path,
    copy: (from, to) => explaining(`copy ${from}`, copy(from, to)),
    [Symbol.asyncDispose]: () => explaining(`remove ${path}`, remove(path)),
  };
}

async function copy(from: string, to: string): Promise<void> {
  const { isDirectory, isFile } = await Deno.stat(from);
  if (isFile) return await Deno.copyFile(from, to);
  if (!isDirectory) throw new Error(`${from} is not a regular file`);
  await Deno.mkdir(to, { recursive: true });
  for await (const { name } of Deno.readDir(from)) await copy(join(from, name), join(to, name));
}

async function remove(path: string): Promise<void> {
  for (let attempt = 1;; attempt++) {
    try {
      return await Deno.remove(path, { recursive: true });
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) return;
      if (attempt === REMOVAL.attempts) throw error;
      await sleep(systemClock, REMOVAL.pauseMs);
    }
  }
}

function explaining<T>(action: string, work: Promise<T>): Promise<T> {
  return work.catch((cause) => {
    throw new DureError(`Cannot ${action}: ${messageOf(cause)}`, { cause });
  });
}
