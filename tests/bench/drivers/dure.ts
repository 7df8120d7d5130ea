// dure's library behind the orders that cases/adapter.ts gives every driver: a line of JSON in, and
// the milliseconds that it took out.

import process from "node:process";
import { createInterface } from "node:readline";
// Not mod.ts, which would need the rig's import map.
import { createAdapter } from "../../../cli/api/adapter.ts";
import { parseTranscript, serializeTranscript } from "../../../src/termverify/transcript/codec.ts";

let app, transcript;

function demandReady({ ready, outcome }) {
  if (!ready) throw new Error(JSON.stringify(outcome));
}

const ORDERS = {
  async start(command) {
    const executable = Deno.env.get("DURE_EXE");
    app = createAdapter({ command, root: ".", deadlineMs: 30_000, executable });
    demandReady(await app.start());
  },
  step: async (text) => demandReady(await app.send({ text })),
  stop: () => app.stop(),
  read: (file) => transcript = parseTranscript(Deno.readFileSync(file)),
  write: (file) => Deno.writeFileSync(file, serializeTranscript(transcript)),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [order, ...args] = JSON.parse(line);
  const began = performance.now();
  await ORDERS[order](...args);
  console.log(performance.now() - began);
}
