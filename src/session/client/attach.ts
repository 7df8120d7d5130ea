import { sizeOf } from "../../console/console_checks.ts";
import type { Chord } from "../../keys/chord.ts";
import { LATE, within } from "../../ports/clock.ts";
import type { Console } from "../../ports/console.ts";
import { DureError } from "../../support/errors.ts";
import type { ClientChannel } from "../protocol/channel.ts";
import { STARTUP_MS } from "../protocol/deadlines.ts";
import { FIRST_PROTOCOL_VERSION } from "../protocol/messages.ts";
import type { SessionRecord } from "../store/record.ts";
import { collect, connect, lostSupervisor } from "./connect.ts";
import type { Context } from "./context.ts";
import { enclosingAddress, refuseLoop } from "./nesting.ts";
import { tooOld } from "./perform.ts";
import { type Ending, relay } from "./relay.ts";
import { notResponding } from "./requests.ts";

export interface AttachOptions {
  readonly console: Console;
  /** "restore" and "blank" take the session over, with and without its screen. */
  readonly mode: "restore" | "blank" | "watch";
  /** The most lines of history to restore. */
  readonly history?: number;
  readonly detachKey?: Chord;
  /** Called once the session has accepted, before the console is taken over. */
  readonly onAttached: (warnings: readonly string[]) => void;
  /** Takes what cannot be shown while the app has the screen. */
  readonly onWarning: (text: string) => void;
}

/** Shows a running session on the user's console. */
export async function resumeSession(
  context: Context,
  record: SessionRecord,
  options: AttachOptions,
): Promise<Ending> {
  await refuseLoop(context, options.console, record);
  return await attachOn(context, record, await connect(context, record), options);
}

/** The same on a channel that is already open, which it closes. */
export async function attachOn(
  context: Context,
  { id, protocolVersion }: SessionRecord,
  opened: ClientChannel,
  { console, mode, history, detachKey, onAttached, onWarning }: AttachOptions,
): Promise<Ending> {
  await using channel = opened;
  const { clock } = context.host;
  const request = { size: sizeOf(console), within: enclosingAddress(context) };
  const readOnly = mode === "watch";
  const isOld = protocolVersion === FIRST_PROTOCOL_VERSION;
  if (isOld && history !== undefined) throw tooOld(id, "leave out history");
  channel.send(
    readOnly
      ? { type: "watch", ...request }
      : { type: "attach", restore: mode === "restore", history, ...request },
  );

  const reply = await within(clock, STARTUP_MS, channel.receive());
  if (reply === LATE) throw notResponding(id);
  if (reply?.type !== "attached") {
    throw lostSupervisor(id, reply?.type === "failed" ? reply.reason : undefined);
  }
  if (reply.id !== id) {
    throw new DureError(`The pipe of session ${id} leads to session ${reply.id}`);
  }
  onAttached(reply.warnings);

  const { size } = request;
  const ending = await relay({
    ...{ channel, console, clock, size, detachKey, readOnly, onWarning },
    describes: !isOld,
  });
  if (ending.kind === "exited" && ending.wasSeen) await collect(context, channel);
  return ending;
}
