// Many starts, many resumes and much output. The variables below choose a long run.

import { assert, assertEquals, assertLess, assertLessOrEqual } from "@std/assert";
import {
  assertAnswers,
  countFrom,
  fixtureApp,
  Sandbox,
  SHELL,
  windowsTest,
} from "../support/dure.ts";
import { eventually, handleCount, processTable } from "../support/processes.ts";

const STARTS = countFrom("DURE_LOAD_STARTS", 6);
const RESUMES = countFrom("DURE_LOAD_RESUMES", 8);
const MEGABYTES = countFrom("DURE_LOAD_MEGABYTES", 4);
/** What a garbage-collected heap may swing by. */
const MEMORY_SLACK = 48 * 2 ** 20;
/** A thread that the runtime adds to its pool brings a few. A leak would bring one each time. */
const HANDLE_SLACK = 6;

function usageOf(owner) {
  const { privateBytes } = processTable().find(({ pid }) => pid === owner.pid);
  return { handles: handleCount(owner), privateBytes };
}

/** Does `work` until the supervisor is warm, and then `times` over. */
async function assertFlat(sandbox, { warmUps, times }, work) {
  const [{ owner }] = await sandbox.records();
  for (let i = 0; i < warmUps; i++) await work();
  const before = usageOf(owner);
  for (let i = 0; i < times; i++) await work();
  const after = usageOf(owner);
  if (times >= 100) console.log({ before, after });

  assert(before.handles > 0 && before.privateBytes > 0);
  assertLessOrEqual(after.handles, before.handles + HANDLE_SLACK);
  assertLess(after.privateBytes, before.privateBytes + MEMORY_SLACK);
}

windowsTest("starts at the same moment get the smallest ids, one each", async () => {
  await using sandbox = new Sandbox();
  const ids = Array.from({ length: STARTS }, (_, i) => i + 1);

  const results = await Promise.all(ids.map(() => sandbox.dure(["run", "--detach", ...SHELL])));

  assertEquals(results.filter(({ code }) => code !== 0), []);
  assertEquals(results.map(({ stdout }) => Number(stdout)).sort((a, b) => a - b), ids);
  assertEquals((await sandbox.records()).map(({ id }) => id), ids);
});

windowsTest("of starts at the same moment under one name, exactly one succeeds", async () => {
  await using sandbox = new Sandbox();

  const results = await Promise.all(
    ["job", "JOB", "Job", "joB"].map((name) =>
      sandbox.dure(["run", "--detach", "--name", name, ...SHELL])
    ),
  );

  assertEquals(results.map(({ code }) => code).sort(), [0, 1, 1, 1]);
  assertEquals(results.filter(({ stderr }) => stderr.includes("already exists")).length, 3);
  assertEquals((await sandbox.records()).length, 1);
});

windowsTest("resuming again and again leaves handles and memory flat", async () => {
  await using sandbox = new Sandbox();
  const session = await sandbox.start(SHELL);
  await session.wait({ text: ">" });

  await assertFlat(sandbox, { warmUps: 1, times: RESUMES }, async () => {
    const terminal = sandbox.dureOnTerminal(["resume", "1"]);
    await terminal.waitFor(">");
    await terminal.close();
    await eventually("the detach", async () => !(await sandbox.records())[0].attached);
  });

  await assertAnswers(session);
});

windowsTest("bulk output leaves handles and memory flat", async () => {
  await using sandbox = new Sandbox();
  const session = await sandbox.start(fixtureApp("megabytes.ts"));
  let count = 0;

  // V8's young generation grows to its full size over the first ten or so.
  await assertFlat(sandbox, { warmUps: 12, times: MEGABYTES }, async () => {
    await session.send("", { keys: ["Enter"] });
    await session.wait({ text: `megabyte ${++count} done` });
  });
});
