import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { examine } from "../../../../src/session/client/doctor.ts";
import { STARTUP_MS } from "../../../../src/session/protocol/deadlines.ts";
import { World } from "../../../support/memory_sessions.ts";

const TRIAL = { shellPrinting: (text) => ["shell", text], dure: ["dure"] };

/** Runs `dure resume` for real, and shows its console on the doctor's terminal. */
async function resumeOn(world, terminal, opening) {
  const { console, process } = await world.resume(terminal.launch.command[2]);
  terminal.print(opening + console.written);
  await terminal.exited;
  process.kill();
}

/** What doctor finds, as "verdict topic: text". It must leave no session behind. */
async function findings(world, onTerminal = (terminal) => resumeOn(world, terminal, "\x1b[c")) {
  world.onSpawn = (app) => {
    const [program, text] = app.launch.command;
    if (program === "shell") app.print(text);
    else onTerminal(app);
  };
  const found = await Array.fromAsync(examine(world.client().context, TRIAL));
  assertEquals(world.apps.filter(({ closed }) => !closed), []);
  return found.map(({ verdict, topic, text }) => `${verdict} ${topic}: ${text}`);
}

const troubles = (lines) => lines.filter((line) => !line.startsWith("ok"));

Deno.test("on a sound host, doctor starts, detaches, resumes and kills a session", async () => {
  const world = new World();
  const lines = await findings(world);
  assertEquals(
    lines.map((line) => line.split(":")[0].replace("ok ", "")),
    ["elevation", "store", "config", "start", "job", "ConPTY", "detach", "resume", "kill"],
  );
  assertStringIncludes(lines[5], "new");
  assertEquals([await world.list(), world.files], [[], []]);
});

Deno.test("doctor tells an old console host by its opening", async () => {
  const world = new World();
  const lines = await findings(world, (terminal) => resumeOn(world, terminal, ""));
  assertStringIncludes(lines[5], "own host is old");
});

Deno.test("doctor shows bad records, lost sessions, a bad config and a tie, and goes on", async () => {
  const world = new World();
  (await world.start()).supervisor.kill();
  world.tie = "confirmed";
  world.setFile("5.json", "");
  world.setFile("config.jsonc", "{");
  const lines = await findings(world);
  assertEquals(
    troubles(lines).map((line) => line.split(":")[0]),
    ["warning store", "warning earlier", "failed config", "failed job"],
  );
  assertStringIncludes(lines.at(-1), "ok kill");
});

Deno.test("each failure of doctor's trial says what to do", async () => {
  for (const words of ["status 1", "in time"]) {
    const world = new World();
    const onTerminal = (app) => words === "in time" ? world.clock.advance(STARTUP_MS) : app.exit(1);
    const [line] = troubles(await findings(world, onTerminal));
    assertStringIncludes(line, `${words}\nCheck whether security software`);
  }
  const world = new World();
  world.fail(/folder/);
  const [store, config, start] = troubles(await findings(world));
  assertStringIncludes(store, "set DURE_HOME");
  assertStringIncludes(config, "Mend or delete");
  assertMatch(start, /^failed start.*\n.*set DURE_HOME/);
});

Deno.test("doctor warns when the bundled console host could not run, and says why", async () => {
  const world = new World();
  world.consoleHost = { kind: "system", reason: "it is blocked", isFallback: true };
  assertMatch(troubles(await findings(world)).join(), /^warning host: system: it is blocked\n/);
});
