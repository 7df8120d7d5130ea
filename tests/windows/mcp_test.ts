import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { DEADLINE_MS, DURE, Sandbox, SHELL, windowsTest } from "../support/dure.ts";
import { eventually, isRunning, Job, KILL_ON_CLOSE } from "../support/processes.ts";

const REVISIONS = { "2026-07-28": { pin: "2026-07-28" }, "2025-11-25": "legacy" };
const timeoutSeconds = DEADLINE_MS / 1000;

/** The SDK's client on `dure mcp`, which gets only the few variables that the client passes on. */
async function connect(sandbox, mode = "legacy") {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  const [command, ...args] = [...DURE, "mcp"];
  const env = { DURE_HOME: sandbox.home };
  const transport = new StdioClientTransport({ command, args, env, cwd: sandbox.folder });
  await client.connect(transport);
  return {
    client,
    pid: transport.pid,
    async call(name, input) {
      const result = await client.callTool({ name, arguments: input }, {
        timeout: 2 * DEADLINE_MS,
      });
      return { ...result.structuredContent, isError: result.isError, said: result.content[0].text };
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}

for (const [revision, mode] of Object.entries(REVISIONS)) {
  windowsTest(
    `on ${revision}, one call gives a shell and a result, and the shell outlives the server`,
    async () => {
      await using sandbox = new Sandbox();
      {
        await using server = await connect(sandbox, mode);
        assertEquals(server.client.getNegotiatedProtocolVersion(), revision);
        assertEquals((await server.client.listTools()).tools.length, 10);
        const command = "set kept=é& echo one& cmd /c exit 3";
        const first = await server.call("shell", { program: ["cmd"], command, timeoutSeconds });
        assertEquals([first.session, first.output, first.exitCode], [1, "one\n", 3], first.said);
      }
      await using server = await connect(sandbox, mode);
      const second = await server.call("exec", {
        session: 1,
        command: "echo %kept%",
        timeoutSeconds,
      });
      assertEquals([second.output, second.exitCode], ["é\n", 0], second.said);
      await server.call("kill", { session: 1 });
      assertEquals(await sandbox.records(), []);
    },
  );
}

windowsTest("read gives the first line that exec left out", async () => {
  await using sandbox = new Sandbox();
  await using server = await connect(sandbox);
  const command = "for /l %i in (1,1,99) do @echo row %i";
  const input = { program: ["cmd"], command, maxCharacters: 100, timeoutSeconds };
  const { session, output, omittedSince } = await server.call("shell", input);
  const { text } = await server.call("read", { session, since: omittedSince });
  const rows = Array.from({ length: 99 }, (_, i) => `row ${i + 1}`);
  assertEquals([...new Set((output.split("[…")[0] + text).match(/^row \d+/gm))], rows);
});

windowsTest("a person answers the prompt that an agent's command stopped at", async () => {
  await using sandbox = new Sandbox();
  await using server = await connect(sandbox);
  const { session } = await server.call("shell", {
    program: ["cmd"],
    command: "rem",
    timeoutSeconds,
  });
  const command = "set /p word=Password: & echo thanks";
  const { outcome, cursor } = await server.call("exec", { session, command, timeoutSeconds: 3 });
  assertEquals(outcome, "timeout");

  const terminal = sandbox.dureOnTerminal(["resume", String(session)]);
  await terminal.waitFor(({ screen }) => screen.text().endsWith("Password:"));
  terminal.write("sesame\r");
  const until = [{ prompt: true }];
  const rest = await server.call("wait", { session, until, since: cursor, timeoutSeconds });
  assertEquals(rest.outcome, "met");
  assertStringIncludes(rest.output, "\nthanks\n");
});

windowsTest("in a job that forbids breakaway, a session starts tied and says so", async () => {
  await using sandbox = new Sandbox();
  await using server = await connect(sandbox);
  using job = new Job(KILL_ON_CLOSE).add(server.pid);
  const { isError, said } = await server.call("run", { command: SHELL });
  assert(!isError, said);
  assertStringIncludes(said, "will die with the program that launched dure");

  const [{ owner }] = await sandbox.records();
  job[Symbol.dispose]();
  await eventually("the supervisor's end", () => !isRunning(owner));
});

windowsTest(
  "the server ends when its input does, having printed nothing but messages",
  async () => {
    await using sandbox = new Sandbox();
    const { code, stdout } = await sandbox.dure(["mcp"], { stdin: "not JSON\n" });
    assertEquals([code, stdout], [0, ""]);
  },
);
