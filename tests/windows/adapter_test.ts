import { assertEquals } from "@std/assert";
import { roleCommand } from "../../cli/roles/own_command.ts";
import { kernel32 } from "../../ffi/win32/api.ts";
import { ConptyBinding } from "../../ffi/win32/pseudoconsole.ts";
import { FORCED_EXIT_CODE } from "../../src/ports/pseudoconsole.ts";
import { Screen } from "../../src/screen/screen.ts";
import { MAX_SIDE } from "../../src/support/size.ts";
import { ChildProbe } from "../../src/termverify/adapter/child_probe.ts";
import { runConfig } from "../../src/termverify/adapter/defaults.ts";
import { adapterContract, denoSubject, ready, realAdapter } from "../support/adapter_contract.ts";
import { inTime, windowsTest } from "../support/dure.ts";

const SYNCHRONIZE = 0x10_0000;
const WAIT_TIMEOUT = 0x102;
const STATUS_CONTROL_C_EXIT = 0xc000013a;

function isRunning(pid, { waitMs = 0 } = {}) {
  const api = kernel32();
  const process = api.OpenProcess(SYNCHRONIZE, 0, pid);
  if (process === 0n) return false;
  const result = api.WaitForSingleObject(process, waitMs);
  api.CloseHandle(process);
  return result === WAIT_TIMEOUT;
}

adapterContract({
  test: windowsTest,
  forcedExit: { kind: "code", value: FORCED_EXIT_CODE },
  isRunning,
});

windowsTest("the probe sees ConPTY wrap a size, and a tiny one work", async () => {
  const probe = new ChildProbe(new ConptyBinding(), roleCommand("__probe"));
  const measure = (columns, rows) => probe.measure({ columns, rows }, new AbortController().signal);

  assertEquals(await Promise.all([measure(65_600, 24), measure(2, 1)]), [
    { columns: 64, rows: 24 },
    { columns: 2, rows: 1 },
  ]);
});

windowsTest(
  "the bundled host takes on the sizes that are not probed, at each extreme",
  async () => {
    const spawn = (launch) => new ConptyBinding().spawn({ ...launch, consoleHost: "bundled" });
    const probe = new ChildProbe({ spawn }, roleCommand("__probe"));
    const sizes = [2, MAX_SIDE].flatMap((columns) =>
      [1, MAX_SIDE].map((rows) => ({ columns, rows }))
    );

    const measured = sizes.map((size) => probe.measure(size, new AbortController().signal));

    assertEquals(await Promise.all(measured), sizes);
  },
);

windowsTest("a resize to 32,767 kills an app, so the adapter refuses it", async () => {
  const [size, fatal] = [{ columns: 80, rows: 4 }, { columns: 32_767, rows: 4 }];
  // The hosts of 2022 and before leave the app running.
  const bare = new ConptyBinding().spawn({
    command: denoSubject("echo.mjs"),
    size,
    consoleHost: "bundled",
  });
  await using _closing = { [Symbol.asyncDispose]: () => bare.close() };
  const onQuery = ({ answer }) => answer && bare.write(new TextEncoder().encode(answer));
  using screen = new Screen({ size, scrollback: 0, onQuery });
  while (!screen.text().includes("started")) screen.write(await inTime("output", bare.read()));
  await using app = realAdapter({ proveSize: false });
  await ready(app.start({ config: runConfig(size) }));

  bare.resize(fatal);
  const { outcome } = await app.send({ resize: fatal });

  assertEquals(await inTime("the app's end", bare.exited), { code: STATUS_CONTROL_C_EXIT });
  assertEquals(outcome.payload.error.details.during, "resize");
});
