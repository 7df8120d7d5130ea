// The commands that run scenarios and transcripts, from start to end.

import { join } from "@std/path";
import { appCommand } from "../contenders.ts";

const STEPS = 20;

export async function oneScenario(bench) {
  const command = appCommand("cooperative.js");
  const keys = [...bench.inputs.letters(STEPS / 2)];
  const compare = (title, ...args) =>
    bench.compare(title, { empty: () => bench.timeEmpty(), dure: () => bench.timeDure(...args) }, {
      rounds: 5,
    });

  const steps = keys.flatMap((text, index) => [{ text }, { expect: `ready:${index + 1}>>` }]);
  const unmodified = scenarios(bench, 1, { command, ready: { until: "started" }, steps });
  await compare(`verify, ${STEPS} steps, unmodified app`, "verify", unmodified);
  const cooperative = scenarios(bench, 1, { command, ready: "marker", steps });
  await compare(`verify, ${STEPS} steps, cooperative app`, "verify", cooperative);

  const folder = bench.path();
  await bench.timeDure("verify", cooperative, "--transcripts", folder);
  const transcript = join(folder, "0.jsonl");
  await compare("replay", "replay", transcript, "--", ...command);
  await compare("compare", "compare", transcript, transcript);
}

/** With the lightest of apps, so that the time is dure's and the console host's. */
export async function manyScenarios(bench) {
  const scenario = {
    command: ["cmd", "/d", "/c", "echo", "hello"],
    steps: [{ expect: "hello" }, { exit: 0 }],
  };
  const jobs = navigator.hardwareConcurrency;
  for (const [full, options] of [[20, { rounds: 2 }], [200, { rounds: 1, warmUp: 0 }]]) {
    const count = bench.count(full);
    const folder = scenarios(bench, count, scenario);
    const dure = () => bench.timeDure("verify", folder, "--jobs", `${jobs}`);
    await bench.compare(`verify, ${count} scenarios, ${jobs} at once`, { dure }, options);
  }
}

/** A new folder with copies of one scenario. */
function scenarios(bench, count, scenario) {
  const folder = bench.path();
  Deno.mkdirSync(folder);
  for (let index = 0; index < count; index++) {
    Deno.writeTextFileSync(join(folder, `${index}.jsonc`), JSON.stringify(scenario));
  }
  return folder;
}
