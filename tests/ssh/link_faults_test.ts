// Real processes and links, ended at random moments of a command that runs through `--host`. Run it
// under tests/winrig/sshd.

import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { DEADLINE_MS } from "../support/dure.ts";
import { assertTypes, playRounds, shellNamed } from "../support/fault_rounds.ts";
import { SshLine, sshTest } from "../support/ssh_line.ts";

const VICTIMS = ["local end", "link", "far end", "supervisor"];
/** Each login notes its Linux pid, which the far end then takes over. */
const PROFILE = 'echo $$ >>logins; eval "exec $SSH_ORIGINAL_COMMAND"';

/** Runs `dure --host rig ARGS…` beside the session "a", and ends the round's victim. */
async function strikeRemote(round, line, args, spanMs) {
  const supervisor = await round.supervisorOf("a");
  const terminal = round.enter([`--ssh-arg=${line.sshArg}`, "--reconnect=30s", ...args], {
    client: "windows",
    env: { DURE_TEST_PROFILE: PROFILE },
  });
  const killFarEnd = () => {
    const [pid] = Deno.readTextFileSync(join(round.sandbox.folder, "logins")).split("\n");
    return round.sandbox.run(["env", "sh", "-c", `kill -9 ${pid}`]);
  };
  await round.strike(terminal, spanMs, {
    "local end": terminal.client,
    "link": () => line.cut(),
    "far end": killFarEnd,
    supervisor,
  });
  return terminal;
}

async function assertSessionKept(round) {
  const state = round.victim === "supervisor" ? "interrupted" : "detached";
  assertEquals(await round.settled(), `a ${state}`);
}

const SCENES = {
  resume: [VICTIMS, async (round) => {
    await using line = new SshLine();
    await round.sandbox.start(shellNamed("a"));
    const terminal = await strikeRemote(round, line, ["resume", "a"], 100);
    const outcome = terminal.output.includes("a>") ? "shown" : "not shown";
    if (round.victim === "link") {
      await terminal.waitFor(({ output }) => output.includes("Reconnecting"));
      await terminal.waitFor(({ screen }) => /^a>/m.test(screen.text()));
      await assertTypes(terminal);
      await round.sandbox.output(["detach", "a"]);
    }
    assertEquals(await terminal.exit() === 0, round.victim === "link");
    await assertSessionKept(round);
    return outcome;
  }],

  exec: [VICTIMS, async (round) => {
    const { sandbox } = round;
    await using line = new SshLine();
    const runs = sandbox.write("runs", "");
    await sandbox.output(["shell", "-d", "--name", "a", "--console-host", "bundled", "cmd", "/d"]);
    const session = await sandbox.open("a");
    await session.wait({ prompt: true }, { timeoutMs: DEADLINE_MS });
    const command = "(echo ran)>>runs& cmd /d /c set /a 6*7";
    const terminal = await strikeRemote(round, line, ["exec", "a", command], 150);
    const isFinished = await terminal.exit() === 0;
    assert(isFinished || round.victim !== "link", "it did not go on after the cut");
    await assertSessionKept(round);
    const count = Deno.readTextFileSync(runs).split("ran").length - 1;
    assert(isFinished ? count === 1 : count <= 1, `it ran ${count} times`);
    if (isFinished) assertStringIncludes(terminal.output, "42");
    return isFinished ? "finished" : "cut off";
  }],
};

sshTest(
  "whatever ends under --host, no session is lost and no command runs twice",
  () => playRounds(SCENES),
);
