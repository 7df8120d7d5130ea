// Real processes, ended at random moments of a command that shares, switches, runs, renames, restarts
// or kills.

import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { basename } from "@std/path";
import { systemClock } from "../../src/ports/clock.ts";
import { DureError } from "../../src/support/errors.ts";
import { quoteCommand } from "../../src/support/quote.ts";
import { DEADLINE_MS, DURE, windowsTest } from "../support/dure.ts";
import { assertTypes, playRounds, shellNamed } from "../support/fault_rounds.ts";
import { eventually, isRunning, processTable, terminate } from "../support/processes.ts";

const SCENES = {
  share: [["joiner", "first terminal", "supervisor"], async (round) => {
    const first = round.enter(["run", ...shellNamed("a")]);
    await first.waitFor("a>");
    const supervisor = await round.supervisorOf("a");
    const joiner = round.enter(["resume", "a", "--share"]);
    joiner.write("\r");
    const cast = { "joiner": joiner.client, "first terminal": first.client, supervisor };
    await round.strike(joiner, 300, cast);
    if (round.victim === "supervisor") {
      for (const terminal of [first, joiner]) assert(await terminal.exit() !== 0);
    } else {
      const survivor = round.victim === "joiner" ? first : joiner;
      await survivor.waitFor("a>");
      await assertTypes(survivor);
      await survivor.close();
    }
    const state = round.victim === "supervisor" ? "interrupted" : "detached";
    assertEquals(await round.settled(), `a ${state}`);
    return joiner.output.includes("a>") ? "joined" : "not joined";
  }],

  switch: [["terminal", "old supervisor", "new supervisor"], async (round) => {
    await round.sandbox.start(shellNamed("b"));
    const terminal = round.enter(["run", ...shellNamed("a")]);
    await terminal.waitFor("a>");
    const [from, to] = [await round.supervisorOf("a"), await round.supervisorOf("b")];
    terminal.output = "";
    terminal.write(`${quoteCommand([...DURE, "--verbose", "switch", "b"])}\r`);
    const cast = { "terminal": terminal.client, "old supervisor": from, "new supervisor": to };
    await round.strike(terminal, 300, cast);
    // It ends, stays where it was, asks where to go or arrives. It never just hangs.
    const outcome = await eventually("the terminal's answer", () => {
      const text = terminal.screen.text();
      if (!isRunning(terminal.client)) return "ended";
      if (isRunning(to) && /^b>/m.test(text)) return "arrived";
      return text.includes("Switch to:") ? "asked" : /error:[^]*^a>/m.test(text) && "stayed";
    });
    if (outcome === "arrived" || outcome === "stayed") await assertTypes(terminal);
    await terminal.close();
    const stateOf = (supervisor) => isRunning(supervisor) ? "detached" : "interrupted";
    assertEquals([from, to].filter(isRunning).length, round.victim === "terminal" ? 2 : 1);
    assertEquals(await round.settled(), `a ${stateOf(from)}, b ${stateOf(to)}`);
    return outcome;
  }],

  exec: [["client", "supervisor"], async (round) => {
    const { sandbox } = round;
    await sandbox.output(["shell", "-d", "--name", "a", "--console-host", "bundled", "cmd", "/d"]);
    const session = await sandbox.open("a");
    await session.wait({ prompt: true }, { timeoutMs: DEADLINE_MS });
    const supervisor = await round.supervisorOf("a");
    const terminal = round.enter(["exec", "a", "cmd /d /c set /a 6*7"]);
    await round.strike(terminal, 400, { client: terminal.client, supervisor });
    const isFinished = await terminal.exit() === 0;
    if (isFinished) assertStringIncludes(terminal.output, "42");
    if (round.victim === "client") {
      const next = () =>
        session.exec("echo next").catch((error) => {
          if (!(error instanceof DureError)) throw error;
        });
      assertEquals((await eventually("the shell to be free", next)).output, "next\n");
    }
    const state = round.victim === "client" ? "detached" : "interrupted";
    assertEquals(await round.settled(), `a ${state}`);
    return isFinished ? "finished" : "cut off";
  }],

  rename: [["client", "supervisor"], async (round) => {
    await round.sandbox.start(shellNamed("a"));
    const supervisor = await round.supervisorOf("a");
    const terminal = round.enter(["rename", "a", "b"]);
    await round.strike(terminal, 100, { client: terminal.client, supervisor });
    const names = await terminal.exit() === 0 ? ["b"] : ["a", "b"];
    const state = round.victim === "client" ? "detached" : "interrupted";
    const outcome = await round.settled();
    assert(names.some((name) => outcome === `${name} ${state}`), outcome);
    return outcome;
  }],

  restart: [["client", "supervisor"], async (round) => {
    const before = systemClock.now();
    await round.sandbox.start(shellNamed("a"));
    const startMs = systemClock.now() - before;
    await terminate(await round.supervisorOf("a"));
    const terminal = round.enter(["restart", "a", "--yes"]);
    const image = basename(DURE[0]).toLowerCase();
    // Until a process runs threads of its own, the rig may not have its creation time.
    const isSupervisor = ({ name, parent, onlyThread }) =>
      name === image && parent === terminal.pid && onlyThread === undefined;
    const supervisor = await eventually(
      "the new supervisor",
      () => processTable().find(isSupervisor),
    );
    await round.strike(terminal, startMs, { client: terminal.client, supervisor });
    const isDone = await terminal.exit() === 0;
    const hasSettled = async () => !isRunning(supervisor) || await round.settled() === "a detached";
    await eventually("the start to be finished or undone", hasSettled);
    const outcome = await round.settled();
    assertEquals(outcome, isRunning(supervisor) ? "a detached" : "a interrupted");
    assert(isRunning(supervisor) || !isDone || round.victim === "supervisor", "it was lost");
    return `${isDone ? "done" : "cut off"}, ${outcome}`;
  }],

  kill: [["client"], async (round) => {
    await round.sandbox.start(shellNamed("a"));
    const terminal = round.enter(["kill", "a"]);
    await round.strike(terminal, 60, { client: terminal.client });
    const outcomes = await terminal.exit() === 0 ? [""] : ["", "a detached"];
    const outcome = await round.settled();
    assert(outcomes.includes(outcome), outcome);
    return outcome || "killed";
  }],
};

windowsTest(
  "whichever process dies in a command, no session hangs, doubles or is lost",
  () => playRounds(SCENES),
);
