// From a Linux terminal over SSH: `dure --host`, beside a login with no keeper and with each peer.

import { linuxPtyBinding } from "../../support/ssh_clients.ts";
import { SshLine } from "../../support/ssh_line.ts";
import { SMALL } from "../bench.ts";
import { overSsh, sshLogin } from "../contenders.ts";
import { pause } from "../measure.ts";
import { TARGETS } from "../targets.ts";
import { Terminal } from "../terminal.ts";
import { attachedFloods } from "./floods.ts";
import { BACK_TO_BACK, echoSamplers, floodEchoSamplers, PACED } from "./input.ts";

const ROUND_TRIP_MS = 100;

function useSsh(bench, sshArgs) {
  bench.keepers = bench.keepers.map((keeper) => overSsh(keeper, sshArgs));
}

export async function sshEcho(bench) {
  useSsh(bench);
  const all = await bench.allAttached();
  const compare = (title, { rounds, ...style }, targets) =>
    bench.compare(title, echoSamplers(bench, all, style), { rounds, targets });
  await compare("Key echo over SSH, back to back", BACK_TO_BACK, TARGETS.sshBackToBack);
  await compare("Key echo over SSH, paced", PACED, TARGETS.sshPaced);
}

export async function sshFloods(bench) {
  useSsh(bench);
  await attachedFloods(bench, SMALL, { state: "over SSH", targets: TARGETS.sshFlood });
}

export async function slowLink(bench) {
  const line = bench.own(Object.assign(new SshLine(), { delayMs: ROUND_TRIP_MS / 2 }));
  useSsh(bench, [line.sshArg]);
  const all = await bench.allAttached();
  await bench.compare(
    `Key echo over a link of ${ROUND_TRIP_MS} ms, paced`,
    { ...echoSamplers(bench, all, PACED), link: await linkSampler(bench, line) },
    { rounds: 5, targets: TARGETS.slowLinkEcho },
  );
  // As with Ctrl+C, all output that is on its way has to be shown first.
  await bench.compare(
    `A key's effect on a flood, over a link of ${ROUND_TRIP_MS} ms`,
    floodEchoSamplers(bench, all, 1, [1500, 2500]),
    { rounds: 5, targets: TARGETS.slowLinkInterrupt },
  );
}

/** The link's own round trip: a key that the login's terminal driver echoes. */
async function linkSampler(bench, line) {
  const command = sshLogin(["sh", "-c", "echo ready; exec cat"], [line.sshArg]);
  const terminal = new Terminal({ command, variables: {}, size: SMALL }, linuxPtyBinding);
  bench.own({ [Symbol.asyncDispose]: () => terminal.close() });
  await terminal.timeUntil("ready");
  return async () => {
    const times = [];
    for (const letter of bench.inputs.letters(PACED.keys)) {
      await pause(bench.inputs.between(...PACED.gapMs));
      times.push(await terminal.timeUntil(letter, () => terminal.type(letter)));
    }
    return times;
  };
}
