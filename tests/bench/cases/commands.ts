// Commands from start to end, and the library's round trips.

import { list } from "../../../cli/api/sessions.ts";
import { SHELL } from "../../support/dure.ts";
import { each, timed } from "../measure.ts";
import { TARGETS } from "../targets.ts";

const CROWD = 100;
const STARTS_AT_ONCE = 4;

export async function commands(bench) {
  const keepers = [];
  for (const keeper of bench.keepers) if (keeper.list) keepers.push(await bench.attached(keeper));
  await sessionCommands(bench, keepers, {
    among: "1 session",
    rounds: 9,
    listTargets: TARGETS.command,
  });
  for (const args of [["--version"], ["completions", "powershell"], ["doctor"]]) {
    await besideEmpty(bench, args[0], { dure: () => bench.timeDure(...args) }, { rounds: 3 });
  }
}

export async function crowdedCommands(bench) {
  const crowd = bench.count(CROWD);
  let started = 1;
  await Promise.all(Array.from({ length: STARTS_AT_ONCE }, async () => {
    while (started++ < crowd) await bench.startDetached(SHELL);
  }));
  const dure = await bench.attached(bench.keepers.find(({ name }) => name === "dure"));
  await sessionCommands(bench, [dure], {
    among: `${crowd} sessions`,
    rounds: 5,
    listTargets: TARGETS.crowdedList,
  });
}

export async function library(bench) {
  const { puppet, session } = await bench.detached();
  const options = { rounds: 500, warmUp: 50 };
  const send = () => {
    const text = puppet.signals();
    const key = bench.inputs.letters(1);
    return puppet.during(["echo", text], () => timed(() => session.send(key, { until: { text } })));
  };
  const bare = await bench.attached(bench.keepers[0]);
  const echo = () => {
    const text = bare.puppet.signals();
    const type = () => bare.terminal.type(bench.inputs.letters(1));
    return bare.puppet.during(["echo", text], () => bare.terminal.timeUntil(text, type));
  };
  await bench.compare("Library: send a key, wait for its answer", { bare: echo, dure: send }, {
    ...options,
    targets: TARGETS.roundTrip,
  });
  const calls = {
    peek: () => session.peek(),
    read: () => session.read(),
    list: () => list({ home: bench.home }),
  };
  for (const [name, call] of Object.entries(calls)) {
    await bench.compare(`Library: ${name}`, { dure: () => timed(call) }, { rounds: 100 });
  }
}

async function sessionCommands(bench, keepers, { among, rounds, listTargets }) {
  const compare = (command, samplers, targets) =>
    besideEmpty(bench, `${command}, ${among}`, samplers, { rounds, targets });
  const having = (command, sample) => each(keepers.filter((keeper) => keeper[command]), sample);
  const { puppet, session } = keepers.find(({ name }) => name === "dure");

  for (const command of ["list", "peek"]) {
    const sample = (keeper) => bench.timeCommand(keeper[command](keeper.session), keeper);
    await compare(
      command,
      having(command, sample),
      command === "list" ? listTargets : TARGETS.command,
    );
  }

  const send = (keeper) =>
    keeper.puppet.during(
      ["echo", keeper.puppet.signals()],
      () => bench.timeCommand(keeper.send(keeper.session, "a"), keeper),
    );
  await compare("send", having("send", send), TARGETS.command);

  let shown;
  const sendAndWait = () =>
    puppet.during(
      ["echo", shown = puppet.signals()],
      () => bench.timeDure("send", session, "a", "--until", shown, "--print"),
    );
  await compare("send --until --print", { dure: sendAndWait }, TARGETS.command);
  await compare("wait", { dure: () => bench.timeDure("wait", session, "--until", shown) });
  // Only the warm-up finds a terminal to send away. The request is the same without one.
  await compare("detach", { dure: () => bench.timeDure("detach", session) });
  const others = { read: [], rename: [session], resize: ["80x24"] };
  for (const [command, args] of Object.entries(others)) {
    const dure = () => bench.timeDure(command, session, ...args);
    await compare(command, { dure }, TARGETS.command);
  }

  // Each session is killed before the next starts, so that their number stays as stated.
  const starts = [];
  const kill = async () => {
    let name;
    starts.push(await timed(async () => name = await bench.startDetached(SHELL)));
    await bench.timeDure("wait", name, "--until", ">");
    return await bench.timeDure("kill", name);
  };
  await compare("kill", { dure: kill }, TARGETS.command);
  if (starts.length > 1) bench.report(`run --detach, ${among}`, { dure: starts.slice(1) });
}

function besideEmpty(bench, title, samplers, options) {
  return bench.compare(title, { empty: () => bench.timeEmpty(), ...samplers }, options);
}
