// Seeded runs in which the link is cut, falls silent and comes back at any moment, logins included.

import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { PASTE_END, PASTE_START } from "../../../../src/keys/encode.ts";
import { sleep } from "../../../../src/ports/clock.ts";
import { showSession } from "../../../../src/session/client/attach.ts";
import { numberedLines } from "../../../support/memory_sessions.ts";
import { RemoteWorld, UNREACHABLE } from "../../../support/memory_ssh.ts";

/** `DURE_SEEDS=10000` makes a long run. */
const RUNS = { seed: 1, numRuns: Number(Deno.env.get("DURE_SEEDS") ?? 60) };

const FAULTS = {
  cut: (world) => world.link.cut(),
  silence: (world) => world.link.isSilent = true,
  revive: (world) => world.logins.forEach((login) => login.revive()),
  offline: (world) => (world.refusal = UNREACHABLE, world.link.cut()),
  online: (world) => world.refusal = undefined,
};

const line = fc.record({
  delayMs: fc.constantFrom(0, 3, 50),
  bytesPerMs: fc.constantFrom(200, Infinity),
  packetBytes: fc.constantFrom(300, 32 * 1024),
});
const pauseMs = fc.oneof(fc.nat(10), fc.nat(400), fc.nat(400), fc.constant(15_000));
const stepsOf = (actions) =>
  fc.array(fc.tuple(pauseMs, fc.constantFrom(...Object.keys(actions))), { size: "medium" });

/** Plays the steps, and then gives the network time to come back. */
async function play(world, steps, actions) {
  for (const [ms, action] of steps) {
    await world.clock.advance(ms);
    actions[action](world);
  }
  FAULTS.online(world);
  FAULTS.revive(world);
  await world.clock.advance(60_000);
}

Deno.test("through any cuts, a command runs once and gives each byte and its status once", async () => {
  const pieces = Array.from({ length: 40 }, (_, index) => `${index}é😀`.repeat(index ** 2) + "\n");
  const command = async ({ stdin, stdout, stderr }, { host: { clock } }) => {
    stderr.write(new TextDecoder().decode(await stdin.read()));
    for (const piece of pieces) {
      stdout.write(piece);
      await (stdout.room() ?? sleep(clock, 20));
    }
    return await stdout.delivered() ? 0xc000_0005 : 1;
  };
  const property = async (line, steps) => {
    const world = Object.assign(new RemoteWorld(), { line });
    const run = world.host(command, { input: "the input" });
    await play(world, steps, FAULTS);

    if (run.starts === 0) return assertEquals([run.isDone, run.value], [true, undefined]);
    assertEquals(run.error, undefined);
    assertEquals([run.starts, run.value, run.stderr], [1, 0xc000_0005, "the input"]);
    assertEquals(run.stdout, pieces.join(""));
  };
  await fc.assert(fc.asyncProperty(line, stepsOf(FAULTS), property), RUNS);
});

/** A session with some history, and `dure --host box resume` for it. Its status says how that ended. */
async function resumeOver(line) {
  const world = Object.assign(new RemoteWorld(), { line });
  const { app, record } = await world.start({ scrollback: 100_000 });
  const scene = { world, app, printed: 0 };
  scene.print = (count) => {
    app.print(`${numberedLines(scene.printed, count).join("\r\n")}\r\n`);
    scene.printed += count;
  };
  app.print("\x1b[?2004h");
  scene.print(300);
  scene.run = world.host(async ({ console }, { context }) => {
    const choices = { mode: "restore", keysOf: () => ({}), onAttached() {}, onWarning() {} };
    scene.ending = await showSession(context, record, { console, ...choices });
    return 0;
  });
  while (!scene.run.console.isTaken) await world.clock.advanceToNext();
  return scene;
}

Deno.test("through any cuts, a terminal gets each line once, and the app no key twice or late", async () => {
  const property = async (line, steps) => {
    const scene = await resumeOver(line);
    const { world, app, run, print } = scene;
    const typedAt = [];
    const late = [];
    let isPasting = false;
    app.onInput = (text) => {
      const keys = text.match(/(?<=<)\d+/g) ?? [];
      late.push(...keys.filter((key) => world.clock.now() - typedAt[key] > 12_000));
    };
    const key = () => `<${typedAt.push(world.clock.now()) - 1}>`;
    await play(world, steps, {
      ...FAULTS,
      line: () => print(1),
      flood: () => print(700),
      editor: () => app.print("\x1b[?1049hediting\x1b[?1049l"),
      key: () => run.console.type(key()),
      paste() {
        if (isPasting) return;
        isPasting = true;
        run.console.type(`${PASTE_START}${"x".repeat(200)}`);
        world.clock.after(5, () => {
          run.console.type(`${"y".repeat(200)}${PASTE_END}`);
          isPasting = false;
        });
      },
    });
    run.console.type("!");
    app.exit(0);
    await world.clock.advance(10_000);

    assertEquals(run.error, undefined);
    assertEquals(run.console.lines(), numberedLines(0, scene.printed));
    const keys = app.typed.match(/(?<=<)\d+/g)?.map(Number) ?? [];
    assertEquals([keys, late], [[...new Set(keys)].sort((a, b) => a - b), []]);
    const outsidePastes = app.typed.replaceAll(/.\[200~.*?.\[201~/gs, "");
    assert(!/[xy]|20[01]~/.test(outsidePastes), JSON.stringify(app.typed));
    assertEquals([scene.ending.kind, world.runningFarEnds], ["exited", 0]);
  };
  const actions = { ...FAULTS, line: 1, flood: 1, editor: 1, key: 1, paste: 1 };
  await fc.assert(fc.asyncProperty(line, stepsOf(actions), property), RUNS);
});
