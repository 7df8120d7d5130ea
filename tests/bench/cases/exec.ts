// A trivial command in a shell, from entering it to knowing that it has ended.

import { SMALL } from "../bench.ts";
import { drivers } from "../contenders.ts";
import { Driver } from "../driver.ts";
import { each, timed } from "../measure.ts";
import { TARGETS } from "../targets.ts";
import { Terminal } from "../terminal.ts";

const COMMAND = "echo hello";
const PROMPT = ">";

export async function exec(bench) {
  const { shell } = bench.flags;
  const name = bench.newName();
  await bench.timeDure("shell", "--detach", "--name", name, shell);
  const session = await bench.open(name);
  await using owned = new AsyncDisposableStack();
  const terminal = owned.adopt(
    new Terminal({ command: [shell], size: SMALL }),
    (terminal) => terminal.close(),
  );
  await terminal.timeUntil(PROMPT);
  // In cmd, tui-test does not report what a command printed.
  const peers = drivers(bench.flags).filter(({ name }) => name === "tui-test" && shell !== "cmd")
    .map((kind) => bench.own(new Driver(kind, bench.path(""))));
  await Promise.allSettled(peers.map((peer) => peer.time("shell", shell)));

  await bench.compare(`Library: exec in ${shell}`, {
    bare: () => terminal.timeUntil(PROMPT, () => terminal.type(`${COMMAND}\r`)),
    dure: () => timed(() => session.exec(COMMAND)),
    ...each(peers, (peer) => peer.time("exec", COMMAND)),
  }, { rounds: 100, warmUp: 5, targets: TARGETS.exec });
  await Promise.allSettled(peers.map((peer) => peer.time("stop")));
  await bench.compare("exec", {
    empty: () => bench.timeEmpty(),
    dure: () => bench.timeDure("exec", name, COMMAND),
  }, { rounds: 15, targets: TARGETS.command });
}
