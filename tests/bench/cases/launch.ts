// From a command at the prompt to the app on the screen. The terminal is open already, as a
// user's is, so its own start is in no one's time.

import { SMALL } from "../bench.ts";
import { appCommand, likeDure, UNCACHED_DURE } from "../contenders.ts";
import { each, timed } from "../measure.ts";
import { TARGETS } from "../targets.ts";
import { timeFlood } from "./floods.ts";

const CLEAR = "\x1b[H\x1b[2J";

export async function firstOutput(bench) {
  const shells = await bench.allAttached(SMALL, { asShell: true });
  const sample = (shell) =>
    launch(bench, shell, shell.run(appCommand("cooperative.js"), bench.newName()), {
      until: "ready:0>>",
      leave: () => shell.terminal.type("Q"),
    });
  await bench.compare(
    "run, to the app's first output",
    { empty: () => timeEmpty(shells[0]), ...each(shells, sample) },
    { rounds: 9, targets: TARGETS.run },
  );
}

/** No peer takes part: none of them gives the terminal its history back. */
export async function resume(bench) {
  const shell = await bench.attached(bench.keepers[0], SMALL, { asShell: true });
  const app = await bench.detached();
  const compare = (title, command, until, leave, { targets, ...others } = {}) => {
    const dure = () =>
      launch(bench, shell, [...UNCACHED_DURE, command, `${app.session.id}`], { until, leave });
    const samplers = { empty: () => timeEmpty(shell), ...others, dure };
    return bench.compare(title, samplers, { rounds: 9, targets });
  };
  const detach = () => app.session.detach();
  // The least that a resume can take: Deno's start, and the same lines printed on a bare console.
  const floor = async () => await timeEmpty(shell) + await timeFlood(shell);

  const prompt = await bench.flood(app, ["> "]);
  await compare("resume, no history", "resume", prompt, detach);
  let last;
  for (const kind of ["long lines", "colour"]) {
    const writes = bench.history(kind);
    last = await bench.flood(app, writes);
    await shell.puppet.order("load", bench.file(JSON.stringify(writes)));
    const title = `resume, full history of ${kind}, to the last cell`;
    await compare(title, "resume", last, detach, { targets: TARGETS.resume, floor });
  }
  await compare("watch, to the last cell", "watch", last, () => shell.terminal.type("\x03"));
}

export async function launch(bench, { puppet, terminal }, command, { until, leave }) {
  // What the last command printed must not be taken for this one's output.
  const prompt = `${bench.newName()}>`;
  await puppet.during(["show", CLEAR + prompt], () => terminal.timeUntil(prompt));
  let ended;
  const ms = await terminal.timeUntil(until, () => ended = puppet.order("run", command));
  await leave();
  await ended;
  return ms;
}

function timeEmpty({ puppet }) {
  return timed(() => puppet.order("run", likeDure("empty.js")));
}
