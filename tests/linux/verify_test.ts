import { assertEquals, assertFalse } from "@std/assert";
import { createAdapter } from "../../cli/api/adapter.ts";
import { runScript } from "../../src/termverify/adapter/script.ts";
import { DEADLINE_MS, DURE } from "../support/dure.ts";
import { isRunning, linuxTest } from "../support/linux.ts";
import { temporaryFolder } from "../support/temporary_folder.ts";
import { verifyContract } from "../support/verify_contract.ts";

verifyContract({ test: linuxTest, realApps: { "linux/vim": "vim", "linux/less": "less" } });

/** An app that would outlive a hang-up, and that sends `signal` to the dure that started it. */
const stubborn = (signal) => [
  "sh",
  "-c",
  `trap "" HUP; echo $$ >pid; kill -${signal} $PPID; exec sleep 120`,
];

async function assertInterrupted(cwd, args, status) {
  const { code } = await new Deno.Command(DURE[0], { args: [...DURE.slice(1), ...args], cwd })
    .output();

  assertEquals(code, status);
  assertFalse(isRunning(Number(Deno.readTextFileSync(`${cwd}/pid`))));
}

for (const [signal, status] of [["INT", 130], ["TERM", 143]]) {
  linuxTest(`verify ends its app on SIG${signal}`, async () => {
    using folder = temporaryFolder();
    const scenario = { command: stubborn(signal), deadlineMs: DEADLINE_MS, steps: [{ exit: 0 }] };
    Deno.writeTextFileSync(`${folder.path}/a.json`, JSON.stringify(scenario));

    await assertInterrupted(folder.path, ["verify", "."], status);
  });

  linuxTest(`replay ends its app on SIG${signal}`, async () => {
    using folder = temporaryFolder();
    const source = createAdapter({ command: ["true"], deadlineMs: DEADLINE_MS, root: folder.path });
    await runScript(source, {}, []);
    Deno.writeFileSync(`${folder.path}/a.jsonl`, source.serialize());

    await assertInterrupted(folder.path, ["replay", "a.jsonl", "--", ...stubborn(signal)], status);
  });
}
