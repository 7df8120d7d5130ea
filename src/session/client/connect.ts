import { within } from "../../ports/clock.ts";
import { DureError, messageOf, NoSuchSessionError } from "../../support/errors.ts";
import { type ClientChannel, clientChannel } from "../protocol/channel.ts";
import { PROMPT_MS } from "../protocol/deadlines.ts";
import { FIRST_PROTOCOL_VERSION, PROTOCOL_VERSION } from "../protocol/messages.ts";
import type { SessionRecord } from "../store/record.ts";
import type { Context } from "./context.ts";

/** Opens a channel to a session's supervisor. Whatever fails, the record stays. */
export async function connect(context: Context, record: SessionRecord): Promise<ClientChannel> {
  const { id, address, owner } = record;
  checkProtocol(record);
  checkElevation(context, record);
  const { transport, processes } = context.host;
  const connection = await transport
    .connect(address, { serverPid: owner.pid, timeoutMs: PROMPT_MS })
    .catch((cause) => {
      throw unreachable(id, messageOf(cause), cause);
    });
  if (connection) return clientChannel(connection);
  if (processes.stateOf(owner) !== "gone") throw unreachable(id, "Its pipe does not exist");
  throw new NoSuchSessionError(`Session ${id} has ended\n"dure list" shows the sessions`);
}

/** Refuses what a supervisor from before `version` would reject, or silently take for another thing. */
export function requireProtocol(record: SessionRecord, version: number, lacking: string): void {
  if ((record.protocolVersion ?? 0) >= version) return;
  checkProtocol(record);
  throw tooOld(record, lacking);
}

export function tooOld({ id, protocolVersion }: SessionRecord, lacking: string): DureError {
  const starter = protocolVersion === FIRST_PROTOCOL_VERSION ? "dure 0.1" : "an earlier dure";
  return new DureError(
    `Session ${id} was started by ${starter}, which cannot ${lacking}\n` +
      "Do without that, or start the session again",
  );
}

/** The pipe's label enforces this. The check is here to give the reason. */
export function checkElevation({ host }: Context, { id, elevated }: SessionRecord): void {
  if (!elevated || host.processes.isElevated()) return;
  throw new DureError(
    `Session ${id} runs as an administrator, and this terminal does not\n` +
      "Repeat the command in an elevated terminal, or over SSH",
  );
}

/** Tells the supervisor that the status has arrived, and waits until the id and name are free. */
export async function collect({ host }: Context, channel: ClientChannel): Promise<void> {
  channel.send({ type: "collect" });
  const closed = async () => {
    while (await channel.receive());
  };
  await within(host.clock, PROMPT_MS, closed().catch(() => {}));
}

export function lostSupervisor(id: number, reason?: string): DureError {
  return new DureError(
    reason === undefined
      ? `Session ${id} is gone: it was killed, or its supervisor died\n` +
        'If you did not kill it, "dure doctor" may show why'
      : `Session ${id} closed the connection: ${reason}` +
        (reason.includes("\n") ? "" : '\n"dure list" shows whether it is still there'),
  );
}

function checkProtocol({ id, protocolVersion: version = 0 }: SessionRecord): void {
  if (version >= FIRST_PROTOCOL_VERSION && version <= PROTOCOL_VERSION) return;
  const starter = version > PROTOCOL_VERSION ? "a newer dure" : "another program named dure";
  throw new DureError(
    `Session ${id} was started by ${starter}: it speaks protocol ${version || "(none given)"}, ` +
      `and this dure speaks ${PROTOCOL_VERSION}\n` +
      `Use the dure that started it, or end it with "dure kill ${id}"`,
  );
}

function unreachable(id: number, reason: string, cause?: unknown): DureError {
  return new DureError(
    `Cannot reach session ${id}. ${reason}\nTry again, or end it with "dure kill ${id}"`,
    { cause },
  );
}
