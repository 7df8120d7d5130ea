// From the app to the terminal, or to a keeper that has none.

import { Screen } from "../../../src/screen/screen.ts";
import { DEFAULT_SETTINGS } from "../../../src/session/store/settings.ts";
import { formatSize } from "../../../src/support/size.ts";
import { byteLength, largeWrites, lineWrites } from "../inputs.ts";
import { each, timed } from "../measure.ts";
import { TARGETS } from "../targets.ts";

const CONTEXT = 12;
const KINDS = ["short lines", "colour", "CJK", "redraws"];
/** The first is bound by the cost of a write, and the second by the cost of a byte. */
const STYLES = {
  "a write per line": { amount: { count: 600, bytes: 500_000 }, cut: lineWrites },
  "large writes": { amount: { bytes: 2_000_000 }, cut: largeWrites },
};

/** Prints what the puppet has loaded, and times it until the terminal has `signal`. */
export async function timeFlood({ puppet, terminal }, signal = puppet.signals()) {
  let done;
  const ms = await terminal.timeUntil(signal, () => done = puppet.order("flood", signal));
  await done;
  return ms;
}

/** Until the terminal has the last character. */
export async function attachedFloods(
  bench,
  size,
  { state = "attached", targets = TARGETS.flood } = {},
) {
  const all = await bench.allAttached(size);
  const time = async (
    { puppet, terminal, relaysAll, skipsHost, asPrinted = (all) => all },
    text,
  ) => {
    const signal = puppet.signals();
    const recorded = terminal.record();
    const ms = await timeFlood({ puppet, terminal }, signal);
    const output = asPrinted(recorded());
    if (relaysAll && (skipsHost || terminal.hostForwardsAll) && !output.includes(text + signal)) {
      throw new Error(`Output was lost or changed: ${firstDifference(text + signal, output)}`);
    }
    return ms;
  };
  await compareFloods(bench, all, { size, state, time, targets });
}

/** Until the app's last write returns. The bare console keeps its terminal, as it must. */
export async function detachedFloods(bench, size) {
  const all = await bench.allAttached(size);
  for (const { name, terminal } of all) if (name !== "bare") await terminal.close();
  const session = await bench.open(all.find(({ name }) => name === "dure").session);
  const time = async ({ name, puppet, terminal }, text) => {
    const signal = puppet.signals();
    const ms = await timed(() => puppet.order("flood", signal));
    if (name !== "dure") return ms;
    await session.wait({ text: signal }, { screen: false });
    const kept = await session.peek({ scrollback: true });
    if (terminal.hostForwardsAll && !kept.trimEnd().endsWith(render(text + signal, size))) {
      throw new Error("The session's screen and history are not what was printed");
    }
    return ms;
  };
  await compareFloods(bench, all, {
    size,
    state: "detached",
    time,
    targets: TARGETS.detachedFlood,
  });
}

async function compareFloods(bench, all, { size, state, time, targets }) {
  for (const kind of KINDS) {
    for (const [style, { amount, cut }] of Object.entries(STYLES)) {
      const share = {
        count: bench.count(amount.count ?? Infinity),
        bytes: bench.count(amount.bytes),
      };
      const writes = cut(bench.inputs.lines(kind, size, share));
      const text = writes.join("");
      const megabytes = byteLength(text) / 1e6;
      const file = bench.file(JSON.stringify(writes));
      for (const { puppet } of all) await puppet.order("load", file);
      await bench.compare(
        `Flood of ${kind}, ${style}, ${state}, ${formatSize(size)}`,
        each(all, async (one) => megabytes / (await time(one, text) / 1000)),
        { rounds: 3, unit: "MB/s", targets },
      );
    }
  }
}

function firstDifference(printed, output) {
  const got = output.slice(output.indexOf(printed.slice(0, CONTEXT)));
  let at = 0;
  while (at < printed.length && printed[at] === got[at]) at++;
  const around = (text) => JSON.stringify(text.slice(Math.max(0, at - CONTEXT), at + CONTEXT));
  return `at ${at}, ${around(printed)} became ${around(got)}`;
}

function render(output, size) {
  using screen = new Screen({ size, scrollback: DEFAULT_SETTINGS.scrollback });
  screen.write(output);
  return screen.text({ history: true });
}
