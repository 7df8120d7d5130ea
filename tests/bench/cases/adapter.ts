// The adapter and the transcript codec, each library in a process of its own.

import { serializeTranscript } from "../../../src/termverify/transcript/codec.ts";
import { LIMITS } from "../../../src/termverify/transcript/limits.ts";
import {
  finished,
  input,
  numbered,
  observation,
  opening,
} from "../../unit/termverify/transcript/samples.ts";
import { SMALL } from "../bench.ts";
import { appCommand, drivers } from "../contenders.ts";
import { Driver } from "../driver.ts";
import { each } from "../measure.ts";
import { TARGETS } from "../targets.ts";

const EPOCH_BYTES = 500_000;

export async function adapter(bench) {
  const flood = bench.inputs.lines("long lines", SMALL, { bytes: EPOCH_BYTES }).join("");
  const app = appCommand("cooperative.js", bench.file(flood));
  const kinds = drivers(bench.flags);
  const startAndStop = async (driver) => {
    const ms = await driver.time("start", app);
    await driver.time("stop");
    return ms;
  };
  const starts = { rounds: 2, targets: TARGETS.adapterStart };

  // A first start also loads the screen model and the bundled host.
  const first = async (kind) => {
    await using driver = new Driver(kind, bench.path(""));
    return await startAndStop(driver);
  };
  await bench.compare("Adapter start, first", each(kinds, first), starts);
  const all = kinds.map((kind) => bench.own(new Driver(kind, bench.path(""))));
  await bench.compare("Adapter start, later", each(all, startAndStop), starts);

  await Promise.allSettled(all.map((driver) => driver.time("start", app)));
  await bench.compare(
    "Adapter key epoch",
    each(all, (driver) => driver.time("step", bench.inputs.letters(1))),
    { rounds: 100, warmUp: 20, targets: TARGETS.keyEpoch },
  );
  await bench.compare(
    "Adapter 500 KB epoch",
    each(all, (driver) => driver.time("step", "F")),
    { rounds: 5, targets: TARGETS.largeEpoch },
  );
  await Promise.allSettled(all.map((driver) => driver.time("stop")));
}

export async function transcripts(bench) {
  const bytes = serializeTranscript(longRun(bench));
  const [source, copy] = [bench.path(), bench.path()];
  Deno.writeFileSync(source, bytes);
  const all = drivers(bench.flags).filter(({ name }) => name !== "tui-test")
    .map((kind) => bench.own(new Driver(kind, bench.path(""))));
  const write = async (driver) => {
    const ms = await driver.time("write", copy);
    if (Deno.readTextFileSync(copy) === Deno.readTextFileSync(source)) return ms;
    throw new Error("What was written differs from what was read");
  };
  const size = `${(bytes.length / 1e6).toFixed(1)} MB`;
  const read = (driver) => driver.time("read", source);
  await bench.compare(`Reading a transcript of ${size}`, each(all, read), { rounds: 2 });
  await bench.compare(`Writing a transcript of ${size}`, each(all, write), { rounds: 2 });
}

/** Keys and full screens, to just under the limits on both records and bytes. */
function longRun(bench) {
  const { inputs } = bench;
  const start = opening({ terminal: { ...SMALL, capabilities: [] } });
  const screen = (chunk) => {
    const lines = Array.from({ length: SMALL.rows }, () => inputs.words(SMALL.columns));
    const events = [{ type: "terminal.output", data: { chunk } }];
    return observation({ events, frame: { ...SMALL, lines } });
  };
  const entries = [...start, screen("")];
  const encoded = (records) => JSON.stringify(records).length;
  let room = bench.count(LIMITS["file-bytes"]) - encoded(numbered([...entries, finished]));
  while (entries.length + 3 <= LIMITS.records) {
    const chunk = inputs.lines("colour", SMALL, { bytes: 3000 }).join("");
    const epoch = [input("text", { text: inputs.letters(1) }), screen(chunk)];
    // Later records have longer numbers.
    room -= encoded(numbered(epoch)) + 8;
    if (room < 0) break;
    entries.push(...epoch);
  }
  return numbered([...entries, finished]);
}
