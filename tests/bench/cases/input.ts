// From the terminal to the app: keys, and a paste.

import { keystrokeOf } from "../../../src/keys/chord.ts";
import { encodeKeyRecords } from "../../../src/keys/key_record.ts";
import { SMALL } from "../bench.ts";
import { each, pause, timed } from "../measure.ts";
import { TARGETS } from "../targets.ts";

const PASTE_BYTES = 100_000;

export async function echo(bench) {
  const all = await bench.allAttached();
  const compare = (title, { keys, rounds, ...style }) => {
    const sample = ({ puppet, terminal }) => {
      const signals = puppet.signals(keys);
      return puppet.during(["echo", signals], () => type(bench, terminal, signals, style));
    };
    return bench.compare(title, each(all, sample), { rounds, targets: TARGETS.echo });
  };
  await compare("Key echo, back to back", { keys: 50, rounds: 6 });
  // Between real keys, threads go to sleep and caches cool.
  await compare("Key echo, paced", { keys: 10, rounds: 10, gapMs: [30, 70] });
  // As Windows Terminal sends them.
  const encode = (letter) => encodeKeyRecords(keystrokeOf([letter]));
  await compare("Key echo, paced, as key records", { keys: 5, rounds: 5, gapMs: [30, 70], encode });
}

export async function echoInFlood(bench) {
  const line = bench.inputs.words(60);
  const sample = async ({ puppet, terminal }) => {
    const [first, ...signals] = puppet.signals(21);
    return await puppet.during(["echoInFlood", first + signals.join(""), line], async () => {
      await terminal.timeUntil(first);
      return await type(bench, terminal, signals, { gapMs: [10, 30] });
    });
  };
  const all = await bench.allAttached();
  await bench.compare("Key echo during a flood", each(all, sample), { rounds: 5 });
}

export async function paste(bench) {
  const lines = bench.inputs.lines("long lines", SMALL, { bytes: bench.count(PASTE_BYTES) });
  const text = `${lines.join("").replaceAll("\n", "")}.`;
  const file = bench.file(text);
  const sample = async ({ puppet, terminal }) => {
    const ready = puppet.signals();
    let received;
    await terminal.timeUntil(ready, () => received = puppet.order("receive", file, ready));
    const ms = await timed(() => (terminal.paste(text), received));
    if (!await received) throw new Error("The app got something other than the paste");
    return ms;
  };
  const all = await bench.allAttached();
  await bench.compare(`A paste of ${text.length} bytes`, each(all, sample), { rounds: 5 });
}

/** Types a letter for each signal, and gives the time that each took to come back. */
async function type({ inputs }, terminal, signals, { gapMs, encode = (letter) => letter }) {
  const times = [];
  for (const signal of signals) {
    if (gapMs) await pause(inputs.between(...gapMs));
    const key = encode(inputs.letters(1));
    times.push(await terminal.timeUntil(signal, () => terminal.type(key)));
  }
  return times;
}
