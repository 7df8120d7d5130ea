// From the terminal to the app: keys, and a paste.

import { keystrokeOf } from "../../../src/keys/chord.ts";
import { encodeKeyRecords } from "../../../src/keys/key_record.ts";
import { SMALL } from "../bench.ts";
import { each, pause, timed } from "../measure.ts";
import { TARGETS } from "../targets.ts";

const PASTE_BYTES = 100_000;

/** Between real keys, threads go to sleep and caches cool. */
export const PACED = { keys: 10, rounds: 10, gapMs: [30, 70] };
export const BACK_TO_BACK = { keys: 50, rounds: 6 };

export async function echo(bench) {
  const all = await bench.allAttached();
  const compare = (title, { rounds, ...style }) =>
    bench.compare(title, echoSamplers(bench, all, style), { rounds, targets: TARGETS.echo });
  await compare("Key echo, back to back", BACK_TO_BACK);
  await compare("Key echo, paced", PACED);
  // As Windows Terminal sends them.
  const encode = (letter) => encodeKeyRecords(keystrokeOf([letter]));
  await compare("Key echo, paced, as key records", { ...PACED, keys: 5, rounds: 5, encode });
}

export function echoSamplers(bench, all, { keys, ...style }) {
  return each(all, ({ puppet, terminal }) => {
    const signals = puppet.signals(keys);
    return puppet.during(["echo", signals], () => type(bench, terminal, signals, style));
  });
}

export async function echoInFlood(bench) {
  const samplers = floodEchoSamplers(bench, await bench.allAttached(), 20);
  await bench.compare("Key echo during a flood", samplers, { rounds: 5 });
}

export function floodEchoSamplers(bench, all, keys, gapMs = [10, 30]) {
  const line = bench.inputs.words(60);
  return each(all, async ({ puppet, terminal }) => {
    const [first, ...signals] = puppet.signals(keys + 1);
    return await puppet.during(["echoInFlood", first + signals.join(""), line], async () => {
      await terminal.timeUntil(first);
      return await type(bench, terminal, signals, { gapMs });
    });
  });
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
