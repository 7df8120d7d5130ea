// The console host that dure carries: which host runs, and what may be loaded.

import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { join, toFileUrl } from "@std/path";
import { hostFolder, loadHostFrom } from "../../ffi/win32/bundled_host.ts";
import { defaultHome } from "../../ffi/win32/default_home.ts";
import { extendedPath, knownFolder } from "../../ffi/win32/paths.ts";
import { holdPinned } from "../../ffi/win32/pinned_file.ts";
import { ConptyBinding } from "../../ffi/win32/pseudoconsole.ts";
import { isElevated } from "../../ffi/win32/security.ts";
import { DureError } from "../../src/support/errors.ts";
import {
  assertAnswers,
  assertFailure,
  inTime,
  projectPath,
  Sandbox,
  SHELL,
  windowsTest,
} from "../support/dure.ts";
import { eventually, isRunning, processTable } from "../support/processes.ts";

const PACKAGED = projectPath(`dist/conpty/${Deno.build.arch === "aarch64" ? "arm64" : "x64"}`);
const FILES = ["OpenConsole.exe", "conpty.dll"];
const UNPACKERS = 4;

const namesIn = (folder) => [...Deno.readDirSync(folder)].map(({ name }) => name).sort();
const isOriginal = (folder, name) =>
  Deno.readFileSync(join(folder, name)).toHex() === Deno.readFileSync(join(PACKAGED, name)).toHex();

/** Runs a shell on the host that `bundledHost` gives, and tells which host answered. */
async function hostOfShell(sandbox, bundledHost, consoleHost = "bundled") {
  const binding = new ConptyBinding({ bundledHost });
  const terminal = sandbox.terminal(SHELL, { binding, launch: { consoleHost } });
  await terminal.waitFor(">");
  return { ...terminal.consoleHost, asked: terminal.output.includes("\x1b[c") };
}

windowsTest("a changed host file is replaced before it runs, and then cannot change", async () => {
  await using sandbox = new Sandbox();
  for (const name of FILES) sandbox.write(`host/${name}`, "MZ changed");
  const folder = join(sandbox.folder, "host");

  const host = await hostOfShell(sandbox, () => loadHostFrom(extendedPath(folder)));

  assertEquals([host.kind, host.asked], ["bundled", true], host.reason);
  assertEquals(namesIn(folder), FILES);
  for (const name of FILES) {
    assertThrows(() => Deno.writeTextFileSync(join(folder, name), "MZ"));
    assertThrows(() => Deno.removeSync(join(folder, name)));
    assertEquals(isOriginal(folder, name), true);
  }
});

windowsTest(
  "a changed file that cannot be replaced leaves the app to the system's host",
  async () => {
    await using sandbox = new Sandbox();
    const folder = join(sandbox.folder, "host");
    // Without its exe, conpty.dll would start the system's host and say nothing.
    Deno.mkdirSync(join(folder, "OpenConsole.exe"), { recursive: true });

    const host = await hostOfShell(sandbox, () => loadHostFrom(extendedPath(folder)));

    assertEquals([host.kind, host.isFallback], ["system", true]);
    assertStringIncludes(host.reason, "OpenConsole.exe");
    assertEquals(namesIn(folder), FILES);
  },
);

windowsTest("a host that policy blocks leaves the app to the system's, and says why", async () => {
  await using sandbox = new Sandbox();
  const ACCESS_DISABLED_BY_POLICY = 0x8007_04ec;
  const blocked = { api: { CreatePseudoConsole: () => ACCESS_DISABLED_BY_POLICY } };

  const host = await hostOfShell(sandbox, () => blocked);

  assertEquals([host.kind, host.isFallback], ["system", true]);
  assertStringIncludes(host.reason, "error 1260");
});

windowsTest("asking for the system's host touches nothing of the bundled one", async () => {
  await using sandbox = new Sandbox();
  let loads = 0;

  const host = await hostOfShell(sandbox, () => void loads++, "system");

  assertEquals([host.kind, host.isFallback, loads], ["system", false, 0]);
});

windowsTest("a packaged file with the wrong hash is never written", async () => {
  await using sandbox = new Sandbox();
  const path = extendedPath(join(sandbox.folder, "conpty.dll"));

  assertThrows(() => holdPinned(path, "0".repeat(64), () => Uint8Array.of(1)), DureError, "hash");

  assertEquals(namesIn(sandbox.folder), []);
});

windowsTest("all who unpack the host at the same moment get it", async () => {
  await using sandbox = new Sandbox();
  const folder = join(sandbox.folder, "host");
  Deno.mkdirSync(folder);
  const source = new URL("../../ffi/win32/bundled_host.ts", import.meta.url);
  // Each spins until all are there, so that they meet inside the unpacking.
  const script = `import { loadHostFrom } from "${source}";
    const arrived = new Int32Array(await new Promise((got) => onmessage = ({ data }) => got(data)));
    for (Atomics.add(arrived, 0, 1); Atomics.load(arrived, 0) < ${UNPACKERS};);
    try {
      postMessage(loadHostFrom(${JSON.stringify(extendedPath(folder))}) && "loaded");
    } catch (error) {
      postMessage(error.message);
    }`;
  const url = toFileUrl(sandbox.write("unpack.js", script));
  const arrived = new SharedArrayBuffer(4);
  using workers = new DisposableStack();

  const outcomes = Array.from({ length: UNPACKERS }, () => {
    const worker = workers.adopt(new Worker(url, { type: "module" }), (each) => each.terminate());
    worker.postMessage(arrived);
    return new Promise((resolve) => worker.onmessage = ({ data }) => resolve(data));
  });

  assertEquals(
    await inTime("the unpackers", Promise.all(outcomes)),
    Array(UNPACKERS).fill("loaded"),
  );
  assertEquals(namesIn(folder), FILES);
  assertEquals(FILES.map((name) => isOriginal(folder, name)), [true, true]);
});

windowsTest(
  "an elevated host lies in Program Files, and any other in the user's own folder",
  () => {
    assertStringIncludes(hostFolder(false), `${defaultHome()}\\conpty-`);
    if (isElevated()) {
      assertStringIncludes(
        hostFolder(true),
        `${knownFolder("program files")}\\dure-`,
      );
    }
  },
);

windowsTest("a flag, the config and DURE_CONSOLE_HOST choose the host, in that order", async () => {
  await using sandbox = new Sandbox();
  const run = (flags, DURE_CONSOLE_HOST) =>
    sandbox.dure(["--verbose", "run", "--detach", ...flags, ...SHELL], {
      env: { DURE_CONSOLE_HOST },
    });
  const assertHost = async (flags, variable, expected) => {
    const { stdout, stderr } = await run(flags, variable);
    assertStringIncludes(stderr, `console host: ${expected}`);
    await assertAnswers(await sandbox.open(Number(stdout)));
  };

  await assertHost([], "", "bundled: 1.23");
  await assertHost([], "system", "system: DURE_CONSOLE_HOST asks");
  assertFailure(await run([], "newest"), 1, "Set it to bundled or system");
  sandbox.write("store/config.jsonc", '{ "consoleHost": "system" }');
  await assertHost([], "bundled", "system: consoleHost asks");
  await assertHost(["--console-host", "bundled"], "system", "bundled");
});

windowsTest("a host that starts below a banner ends when it is closed unread", async () => {
  const hosts = () =>
    processTable().filter(({ parent, name }) =>
      parent === Deno.pid && /console|conhost/.test(name)
    );
  const before = new Set(hosts().map(({ pid }) => pid));
  const size = { columns: 80, rows: 24 };
  const app = new ConptyBinding().spawn({ command: SHELL, size, startRow: 2 });
  const started = hosts().filter(({ pid }) => !before.has(pid));

  await app.close();

  assertEquals(started.length, 1);
  await eventually("the host's end", () => !isRunning(started[0]));
});
