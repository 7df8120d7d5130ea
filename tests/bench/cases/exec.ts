// A trivial command in cmd.exe, from entering it to knowing that it has ended.

import { SHELL } from "../../support/dure.ts";
import { SMALL } from "../bench.ts";
import { timed } from "../measure.ts";
import { TARGETS } from "../targets.ts";
import { Terminal } from "../terminal.ts";

const COMMAND = "echo hello";
const PROMPT = ">";

export async function exec(bench) {
  const name = bench.newName();
  await bench.timeDure("shell", "--detach", "--name", name, "cmd");
  const session = await bench.open(name);
  await using owned = new AsyncDisposableStack();
  const terminal = owned.adopt(
    new Terminal({ command: SHELL, size: SMALL }),
    (terminal) => terminal.close(),
  );
  await terminal.timeUntil(PROMPT);

  await bench.compare("Library: exec", {
    bare: () => terminal.timeUntil(PROMPT, () => terminal.type(`${COMMAND}\r`)),
    dure: () => timed(() => session.exec(COMMAND)),
  }, { rounds: 100, warmUp: 5, targets: TARGETS.exec });
  await bench.compare("exec", {
    empty: () => bench.timeEmpty(),
    dure: () => bench.timeDure("exec", name, COMMAND),
  }, { rounds: 15, targets: TARGETS.command });
}
