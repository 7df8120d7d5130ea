// The tools that start sessions, run commands in them and end them.

import * as z from "zod/mini";
import { SessionConnection } from "../../src/session/client/connection.ts";
import type { Context } from "../../src/session/client/context.ts";
import { execRequest } from "../../src/session/client/exec.ts";
import { killSession } from "../../src/session/client/kill.ts";
import { type StartRequest, startSession } from "../../src/session/client/start.ts";
import { commandSchema, startShape } from "../../src/session/protocol/start_options.ts";
import type { SessionRecord } from "../../src/session/store/record.ts";
import { messageOf } from "../../src/support/errors.ts";
import { CappedText } from "./capped_text.ts";
import {
  defineTool,
  described,
  LENGTH_FIELD,
  SESSION_FIELD,
  TIMEOUT_FIELD,
  type Tool,
  type ToolResult,
} from "./tool.ts";

const { name, directory, size } = startShape();

const START_FIELDS = {
  name: z.optional(described("A name to use in place of the id", name)),
  directory: z.optional(described("The working directory", directory)),
  env: z.optional(described("Variables to set", z.record(z.string(), z.string()))),
  size: z.optional(described("The terminal's size. The default is 120 by 30", size)),
};

const COMMAND = described(
  "As you would type it in that shell. It may have several lines",
  z.string(),
);

export const START_TOOLS: readonly Tool[] = [
  defineTool({
    name: "shell",
    description: "Start a Windows shell that keeps its directory and variables between calls, " +
      "and run a first command in it as exec does. Pass the session that it gives to later calls.",
    input: {
      command: z.optional(COMMAND),
      program: z.optional(described(
        "pwsh, powershell, cmd or bash, and its arguments. The default is the newest PowerShell",
        commandSchema(),
      )),
      ...START_FIELDS,
      ...TIMEOUT_FIELD,
      ...LENGTH_FIELD,
    },
    async call({ command, program = [], timeoutSeconds, maxCharacters, ...options }, call) {
      const { scope: { context }, signal } = call;
      // A command that cannot be sent must not leave a shell behind.
      if (command !== undefined) execRequest(command, {});
      const record = await start(context, program, { ...options, shell: true });
      if (command === undefined) return describeStart(record);
      await using connection = new SessionConnection(context, record);
      // The shell is there whatever becomes of its first command, so the agent must learn its id.
      const ran = await exec(connection, { command, timeoutSeconds, maxCharacters }, signal)
        .catch((error) => ({ failed: true, error: messageOf(error) }));
      return { ...describeStart(record), ...ran };
    },
  }),
  defineTool({
    name: "exec",
    description: "Run a command in a session that shell started, and give its output and " +
      'exitCode. If the outcome is "timeout", the command is still running: answer or interrupt ' +
      "it with send, or go on with wait.",
    input: { ...SESSION_FIELD, command: COMMAND, ...TIMEOUT_FIELD, ...LENGTH_FIELD },
    async call({ session, ...input }, { scope, signal }) {
      await using connection = await scope.connect(session);
      return await exec(connection, input, signal);
    },
  }),
  defineTool({
    name: "run",
    description: "Start a program in a session of its own, with no shell, and return at once. " +
      "For servers, REPLs and full-screen apps. Drive it with send, wait, peek and read.",
    input: {
      command: described("The program and its arguments", commandSchema()),
      ...START_FIELDS,
    },
    async call({ command, ...options }, { scope }) {
      return describeStart(await start(scope.context, command, options));
    },
  }),
  defineTool({
    name: "kill",
    description: "End a session and everything running in it. Its output is lost.",
    input: SESSION_FIELD,
    async call({ session }, { scope }) {
      const { record } = await scope.connect(session);
      await killSession(scope.context, record);
      return { session: record.id, outcome: "killed" };
    },
  }),
];

/** Tied if it has to be, since some clients run every server in a job that nothing may leave. */
async function start(
  context: Context,
  command: readonly string[],
  options: Omit<StartRequest, "attach">,
): Promise<SessionRecord> {
  const request = { ...options, attach: false, tied: true, viaMcp: true } as const;
  const { record, channel } = await startSession(context, command, request);
  await channel.close();
  return record;
}

function describeStart({ id, name, command, warnings }: SessionRecord): ToolResult {
  return { session: id, name, command, warnings: warnings.length > 0 ? warnings : undefined };
}

async function exec(
  connection: SessionConnection,
  input: { command: string; timeoutSeconds: number; maxCharacters: number },
  signal: AbortSignal,
): Promise<ToolResult> {
  const { id: session } = connection.record;
  const output = new CappedText(input.maxCharacters);
  const report = await connection.exec(input.command, {
    timeoutMs: input.timeoutSeconds * 1000,
    onOutput: (text) => output.add(text),
    signal,
  });
  const { outcome, exitCode, cursor, firstLine, directory, screen } = report;
  const { text, omitted, headLines } = output.result;
  return {
    ...{ session, outcome, exitCode, cursor, directory, output: text },
    ...omitted > 0 && { omitted, omittedSince: firstLine + headLines },
    ...outcome === "timeout" && {
      next: `It is still running. Call wait with until [{"prompt":true}] and since ${cursor}`,
      screen: new CappedText(input.maxCharacters, screen).result.text,
    },
  };
}
