// Waits on real shells. cmd.exe always runs; DURE_PWSH and DURE_PYTHON name the other two.

import { assertEquals } from "@std/assert";
import { countFrom, DEADLINE_MS, Sandbox, windowsTest } from "../support/dure.ts";
import { commandsFor, SHELLS, SLEEP_SCRIPT, WORD } from "../support/shell_commands.ts";

const COUNT = countFrom("DURE_COMMANDS", 12);
const SEED = countFrom("DURE_COMMAND_SEED", 3);

async function prove(shell, program) {
  await using sandbox = new Sandbox();
  sandbox.write("sleep.js", SLEEP_SCRIPT);
  const marks = sandbox.write("ran", "");
  const countMarks = () => Deno.readTextFileSync(marks).split("\n").length - 1;
  const prompt = { regex: shell.prompt };
  const timeoutMs = DEADLINE_MS;
  const faults = [];
  let session;
  let starts = 0;

  for (const [index, command] of (await commandsFor(shell, COUNT, SEED)).entries()) {
    if (index > 0 && index % 50 === 0) console.log(`${index} commands, ${faults.length} faults`);
    if (command.state === "starting" || !session) {
      await session?.kill();
      session = await sandbox.start(["--size", "80x20", "--", ...shell.command(program, starts++)]);
      if (command.state !== "starting") await session.wait(prompt, { timeoutMs });
    }
    const describe = (error) => `${error.message}:\n${error.screen}`;
    const clearing = command.clearsFirst && command.state !== "starting" &&
      await session.send(shell.clear, { keys: ["Enter"], until: prompt, timeoutMs })
        .then(() => false, describe);
    if (command.state === "busy") {
      const busy = [shell.sleep(1000), shell.say(WORD), shell.sleep(500)].join(shell.joint);
      await session.send(busy, { keys: ["Enter"] });
    }

    const before = countMarks();
    const until = command.until === "word" ? { text: WORD } : prompt;
    const inputs = command.enter === "key"
      ? [{ text: command.text }, { key: "Enter" }]
      : [{ text: `${command.text}\n` }];
    const fault = clearing || await session.send(inputs, { until, timeoutMs }).then(
      ({ screen }) => countMarks() === before && `early:\n${screen}`,
      describe,
    );
    if (!fault) continue;
    faults.push(index);
    console.log(`Command ${index}, ${JSON.stringify(command)}, ${fault}\n`);
    await session.kill();
    session = undefined;
  }
  assertEquals(faults, []);
}

for (const [name, shell] of Object.entries(SHELLS)) {
  const variable = `DURE_${name.toUpperCase()}`;
  const program = name === "cmd" ? name : Deno.env.get(variable);
  const title = `no wait for a command in ${name} ends early or times out`;
  if (program) windowsTest(title, () => prove(shell, program));
  else Deno.test({ name: `${title} (needs ${variable})`, ignore: true, fn: () => prove(shell) });
}
