import { resultOfExec } from "../../src/session/client/exec.ts";
import { DureError } from "../../src/support/errors.ts";
import type { Invocation } from "../invocation.ts";
import { stdout } from "../output.ts";
import { connectionsOf } from "../sessions.ts";
import { readInputText } from "../input_text.ts";

export default async function (invocation: Invocation): Promise<number> {
  const timeoutMs = invocation.duration("timeout");
  const isJson = invocation.has("json");
  await using connection = (await connectionsOf(invocation))[0];
  const [given] = invocation.operands;
  const command = given === "-" ? await readInputText() : given;
  // If nobody reads the output any more, as after `| head`, the status is still wanted.
  const onOutput = isJson ? undefined : (text: string) => (stdout.write(text), stdout.room());
  const report = await connection.exec(command, { timeoutMs, onOutput });
  if (isJson) {
    const { outcome, exitCode, output, cursor, directory } = report;
    stdout.line(JSON.stringify({ outcome, exitCode, output, cursor, directory }, null, 2));
  }
  const { exitCode } = resultOfExec(report, { timeoutMs });
  if (exitCode !== null) return exitCode;
  throw new DureError(
    "Other typing or output kept dure from asking cmd for the command's status\n" +
      `See what the shell shows with "dure peek ${connection.record.id}"`,
  );
}
