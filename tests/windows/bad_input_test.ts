// Bad frames on a session's real pipe, and bad files in its real store.

import { assert, assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { join } from "@std/path";
import { GENERIC_READ, openHandle } from "../../ffi/win32/handle.ts";
import { pipeTransport } from "../../ffi/win32/transport.ts";
import { clientChannel } from "../../src/session/protocol/channel.ts";
import { encodeFrame } from "../../src/session/protocol/frames.ts";
import { formatRecord } from "../../src/session/store/record.ts";
import {
  assertAnswers,
  assertFailure,
  DEADLINE_MS,
  Sandbox,
  SHELL,
  windowsTest,
} from "../support/dure.ts";
import { isRunning } from "../support/processes.ts";

const JSON_FRAME = 101;

windowsTest("a bad frame costs its own connection, and nothing else", async () => {
  await using sandbox = new Sandbox();
  const session = await sandbox.start(SHELL);
  const [{ address, owner }] = await sandbox.records();
  const connect = () =>
    pipeTransport.connect(address, { serverPid: owner.pid, timeoutMs: DEADLINE_MS });
  const frame = (kind, text) => encodeFrame({ kind, body: new TextEncoder().encode(text) });

  for (
    const bytes of [
      Uint8Array.of(0, 0, 0, 0),
      Uint8Array.of(255, 255, 255, 255),
      frame(1, "an older dure's attach"),
      frame(JSON_FRAME, "{"),
      frame(JSON_FRAME, '{"type":"attach","restore":true,"size":{"columns":0,"rows":0}}'),
    ]
  ) {
    const connection = await connect();
    await using channel = clientChannel(connection);
    await connection.write(bytes);
    assertEquals((await channel.receive()).type, "failed");
    assert(!await channel.receive());
  }
  await (await connect()).close();
  const halfway = await connect();
  await using _open = clientChannel(halfway);
  await halfway.write(frame(JSON_FRAME, "{}").subarray(0, 5));

  await assertAnswers(session);
  assertEquals((await sandbox.records()).map(({ attached }) => attached), [false]);
});

windowsTest("a bad record is explained and kept, and other sessions still work", async () => {
  await using sandbox = new Sandbox();
  const session = await sandbox.start(SHELL);
  const [record] = await sandbox.records();
  const put = (id, changes) =>
    sandbox.write(`store/${id}.json`, formatRecord({ ...record, id, ...changes }));
  sandbox.write("store/2.json", "");
  put(3, { protocolVersion: 9999 });
  put(4, { address: join(sandbox.folder, "file") });
  // The supervisor's pid, as an earlier process had it.
  put(5, { owner: { ...record.owner, createdAt: record.owner.createdAt - 1n } });

  assertFailure(await sandbox.dure(["peek", "2"]), 1, "is not the record of session 2");
  assertFailure(await sandbox.dure(["peek", "3"]), 1, "a newer dure");
  assertFailure(await sandbox.dure(["peek", "4"]), 1, "is not the name of a dure pipe");
  assertFailure(await sandbox.dure(["kill", "5"]), 3, "There is no session 5");
  assert(isRunning(record.owner));
  {
    using _locked = openHandle(join(sandbox.home, "3.json"), { access: GENERIC_READ, share: 0 });
    const { code, stdout, stderr } = await sandbox.dure(["list", "--json"]);
    assertEquals([code, JSON.parse(stdout).map(({ id }) => id)], [1, [1, 4]]);
    assertStringIncludes(stderr, "Cannot read session 3");
  }

  await assertAnswers(session);
  for (const id of [2, 3, 4]) Deno.removeSync(join(sandbox.home, `${id}.json`));
});

windowsTest("a running session outlasts an attempt to delete or empty its store", async () => {
  await using sandbox = new Sandbox();
  await assertAnswers(await sandbox.start(["--name", "job", ...SHELL]));

  assertThrows(() => Deno.removeSync(sandbox.home, { recursive: true }));
  assertThrows(() => Deno.removeSync(join(sandbox.home, "1.json")));
  assertThrows(() => sandbox.write("store/1.json", ""));

  assertStringIncludes(await sandbox.output(["peek", "job"]), "1234321");
  await sandbox.output(["kill", "job"]);
  const files = [...Deno.readDirSync(sandbox.home)].map(({ name }) => name);
  assertEquals(files.filter((name) => !name.startsWith("retired-")), []);
});

windowsTest("a store that cannot be made fails the start, naming the path", async () => {
  await using sandbox = new Sandbox();
  const DURE_HOME = join(sandbox.write("file", ""), "store");

  const result = await sandbox.dure(["run", "--detach", ...SHELL], { env: { DURE_HOME } });

  assertFailure(result, 1, DURE_HOME);
});

windowsTest("text that is not UTF-8 is refused, with none of it typed", async () => {
  await using sandbox = new Sandbox();
  const session = await sandbox.start(SHELL);

  for (const bytes of [[0xff, 0xfe, 0x61, 0], [0x63, 0x61, 0x66, 0xe9]]) {
    const result = await sandbox.dure(["send", "1", "-"], { stdin: Uint8Array.from(bytes) });
    assertFailure(result, 2, "not UTF-8");
  }

  await assertAnswers(session);
});

windowsTest("an empty path, and a supervisor started by hand, get a plain error", async () => {
  await using sandbox = new Sandbox();

  assertFailure(await sandbox.dure(["run", "--detach", "--log", "", ...SHELL]), 2, "path is empty");
  assertFailure(await sandbox.dure(["__supervisor"]), 2, "There is no command");
});
