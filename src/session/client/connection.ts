import { Listeners } from "../../support/listeners.ts";
import type { Size } from "../../support/size.ts";
import { FIRST_PROTOCOL_VERSION, type Message } from "../protocol/messages.ts";
import { notAShell } from "../shell/refusals.ts";
import type { SessionRecord } from "../store/record.ts";
import { connect, requireProtocol } from "./connect.ts";
import type { Context } from "./context.ts";
import { exec, type ExecOptions, type ExecReport, execRequest } from "./exec.ts";
import { perform, type ScriptRequest, type WaitReport } from "./perform.ts";
import { type AskOptions, Requests } from "./requests.ts";

/** A script's connection to one session. It opens on first use, and again after it has closed. */
export class SessionConnection implements AsyncDisposable {
  #requests: Requests | undefined;
  #connecting: Promise<Requests> | undefined;
  #closings = new Listeners();

  constructor(readonly context: Context, readonly record: SessionRecord) {}

  async ask(...[message, options]: Parameters<Requests["ask"]>): Promise<Message<"done">> {
    return await (await this.#connect(options?.signal)).ask(message, options);
  }

  async peek(
    request: Omit<Message<"peek">, "type" | "request">,
    options: AskOptions,
  ): Promise<Message<"done">> {
    if (request.join) requireProtocol(this.record, 101, "join rows");
    return await this.ask({ type: "peek", ...request }, options);
  }

  async resize(size: Size): Promise<void> {
    requireProtocol(this.record, 101, "resize without a terminal");
    await this.ask({ type: "setSize", size });
  }

  /** Moves the terminal that typed last to another session, or has it ask its user for one. */
  async switchTo(to: SessionRecord | undefined): Promise<void> {
    requireProtocol(this.record, 102, "move its terminal");
    if (to?.address !== this.record.address) await this.ask({ type: "switch", to: to?.address });
  }

  /** Types, then waits. A timeout or an exit is part of the report, and collects nothing. */
  async perform(request: ScriptRequest, signal?: AbortSignal): Promise<WaitReport> {
    return await perform(await this.#connect(signal), this.record, request, signal);
  }

  /** Runs a command in the session's shell. A timeout of the command is part of the report. */
  async exec(command: string, options: ExecOptions = {}): Promise<ExecReport> {
    const request = execRequest(command, options);
    if (this.record.protocolVersion === FIRST_PROTOCOL_VERSION) throw notAShell();
    if (!options.onOutput) return await exec(await this.#connect(options.signal), request, options);
    // On a connection of its own, since a slow `onOutput` would hold up every other answer.
    await using own = new SessionConnection(this.context, this.record);
    using _listening = this.#closings.add(() => own[Symbol.asyncDispose]());
    return await exec(await own.#connect(options.signal), request, options);
  }

  /** Lets the session go if it was the exit that `report` answers. Call it once that is safe. */
  async collect({ condition }: WaitReport): Promise<void> {
    if (condition && "exit" in condition) await this.#requests?.collect();
  }

  /** Withdraws open requests. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#closings.notify();
    await this.#connecting?.catch(() => {});
    await this.#requests?.close();
  }

  /** Not sooner, since a supervisor drops a connection that opens in silence. */
  #connect(signal?: AbortSignal): Requests | Promise<Requests> {
    const { context, record } = this;
    signal?.throwIfAborted();
    if (this.#requests?.isClosed === false) return this.#requests;
    return this.#connecting ??= connect(context, record)
      .then((channel) => this.#requests = new Requests(record.id, channel, context.host.clock))
      .finally(() => this.#connecting = undefined);
  }
}

/**
 * Puts one request to several sessions, and gives the first to meet it. The others' are withdrawn.
 * A session that fails or ends leaves the rest waiting. If none meets it, this gives a timeout, or
 * else how the first of them ended.
 */
export async function firstToMeet(
  connections: readonly SessionConnection[],
  request: ScriptRequest,
  signal?: AbortSignal,
): Promise<{ connection: SessionConnection; report: WaitReport }> {
  const rest = new AbortController();
  const withdrawal = signal ? AbortSignal.any([signal, rest.signal]) : rest.signal;
  const ends = connections.map(async (connection) => {
    const report = await connection.perform(request, withdrawal);
    return { connection, report };
  });
  const first = Promise.withResolvers<Awaited<typeof ends[number]>>();
  for (const end of ends) {
    end.then((each) => each.report.outcome.kind === "met" && first.resolve(each), () => {});
  }
  Promise.allSettled(ends).then((settled) => {
    // A session that could not be asked may have been the one, which is worse than a timeout.
    const failed = settled.findIndex(({ status }) => status === "rejected");
    const late = settled.findIndex((each) =>
      each.status === "fulfilled" && each.value.report.outcome.kind === "timeout"
    );
    first.resolve(ends[[failed, late, 0].find((index) => index >= 0)!]);
  });
  try {
    return await first.promise;
  } finally {
    if (connections.length > 1) rest.abort();
  }
}
