// A session at all of its limits together, with its supervisor's heap capped. It takes minutes, so
// it runs only with DURE_LIMITS=1.

import { assertEquals, assertRejects, assertStringIncludes } from "@std/assert";
import { open, windowsContext } from "../../cli/api/sessions.ts";
import { PERMISSION_FLAGS } from "../../cli/roles/own_command.ts";
import { startSession } from "../../src/session/client/start.ts";
import { MAX_NAME_LENGTH } from "../../src/session/protocol/name.ts";
import { MAX_SCROLLBACK } from "../../src/session/protocol/start_options.ts";
import { MAX_CONNECTIONS } from "../../src/session/supervisor/supervise.ts";
import { DureError } from "../../src/support/errors.ts";
import { MAX_SIDE } from "../../src/support/size.ts";
import {
  MAX_CONDITIONS,
  MAX_REGEX_LENGTH,
  MAX_SOUGHT_LENGTH,
} from "../../src/terminal/condition.ts";
import { MAX_INPUT_LENGTH } from "../../src/terminal/input.ts";
import { DENO_RUN, DURE, fixtureApp, projectPath, Sandbox } from "../support/dure.ts";

const HEAP_CAP = "--v8-flags=--optimize-for-size,--max-old-space-size=384";
const NAME = "n".repeat(MAX_NAME_LENGTH);
const LONG = { timeoutMs: 900_000, screen: false };

async function startCapped(sandbox) {
  const supervisor = [...DENO_RUN, ...PERMISSION_FLAGS, HEAP_CAP, projectPath("dist/dure.js")];
  const supervisorCommand = () => [...supervisor, "__supervisor"];
  const context = { ...windowsContext({ home: sandbox.home }), supervisorCommand };
  const options = { name: NAME, scrollback: MAX_SCROLLBACK, attach: false };
  await (await startSession(context, fixtureApp("filler.ts"), options)).channel.close();
  return await sandbox.open(NAME);
}

/** The most conditions, each as long as it may be, of which only the last holds. */
function longestConditions(text) {
  const regex = { regex: `[${"z".repeat(MAX_REGEX_LENGTH - 2)}]` };
  const long = { text: "z".repeat(MAX_SOUGHT_LENGTH) };
  return [...Array.from({ length: MAX_CONDITIONS - 1 }, (_, i) => i % 2 ? regex : long), { text }];
}

async function atEveryLimit(t) {
  await using sandbox = new Sandbox();
  const session = await startCapped(sandbox);
  const refused = (work, text) => assertRejects(work, DureError, text);
  await session.wait({ text: "ready" }, LONG);

  await t.step("more history than is kept", async () => {
    await session.send("history 140\r", { ...LONG, until: { text: "HISTORY is over" } });
  });
  await t.step("the largest screen, with a colour a cell", async () => {
    await refused(() => session.resize({ columns: MAX_SIDE + 1, rows: 1 }), `${MAX_SIDE}`);
    await session.resize({ columns: MAX_SIDE, rows: MAX_SIDE });
    await session.send("screen\r", { ...LONG, until: { text: "SCREEN is over" } });
  });
  await t.step("the most and longest conditions", async () => {
    const conditions = longestConditions("SCREEN is over");
    await refused(() => session.wait([...conditions, { exit: true }]), `${MAX_CONDITIONS}`);
    assertEquals((await session.wait(conditions, LONG)).condition, conditions.at(-1));
  });
  for (const format of ["text", "ansi", "json", "svg"]) {
    await t.step(`a peek as ${format}`, async () => {
      const { code, stderr } = await new Deno.Command(DURE[0], {
        args: [...DURE.slice(1), "peek", NAME, "--format", format],
        env: { DURE_HOME: sandbox.home },
        stdout: "null",
      }).output();
      assertEquals([code, new TextDecoder().decode(stderr)], [0, ""]);
    });
  }
  await t.step("a terminal that watches, and one that resumes", async () => {
    await sandbox.dureOnTerminal(["watch", NAME]).waitFor("abab");
    const size = { columns: 120, rows: 30 };
    await sandbox.dureOnTerminal(["resume", NAME, "--history", "9"], { launch: { size } })
      .waitFor("SCREEN is over");
  });
  await t.step("the longest text", async () => {
    await session.send("swallow\r", { ...LONG, until: { text: "swallowing" } });
    const text = `${"y".repeat(MAX_INPUT_LENGTH - 1)}!`;
    await refused(() => session.send(`${text}!`), "characters");
    await session.send(text, { ...LONG, until: { text: "SWALLOW is over" } });
  });
  await t.step("the most connections", async () => {
    await using others = new AsyncDisposableStack();
    await refused(async () => {
      for (let count = 0; count < MAX_CONNECTIONS; count++) {
        await others.use(await open(NAME, { home: sandbox.home })).peek();
      }
    }, `${MAX_CONNECTIONS} connections`);
  });
  await t.step("the session is still there, and has met no fault", async () => {
    assertStringIncludes(await session.peek(), "SWALLOW is over");
    await assertRejects(() => Deno.stat(`${sandbox.home}/failures.log`), Deno.errors.NotFound);
  });
}

const isWanted = Deno.build.os === "windows" && Deno.env.has("DURE_LIMITS");
Deno.test({
  name: `a session lives through all of its limits${
    isWanted ? "" : " (needs DURE_LIMITS on Windows)"
  }`,
  ignore: !isWanted,
  fn: atEveryLimit,
});
