// Running a command in a session's shell: the options, the result and the errors.

import * as z from "zod/mini";
import { DureError, TimeoutError } from "../../support/errors.ts";
import {
  callbackSchema,
  lazily,
  parseArgument,
  signalSchema,
  timeoutSchema,
} from "../../support/schema.ts";
import { shellCommandSchema } from "../protocol/exec.ts";
import type { Message } from "../protocol/messages.ts";
import type { Requests } from "./requests.ts";

export interface ExecOptions {
  /** By default there is no limit. After a timeout, the command runs on. */
  readonly timeoutMs?: number;
  /** Stops waiting. A command that has been entered runs on. */
  readonly signal?: AbortSignal;
  /** Takes the output as it comes, in place of the result. A promise holds back what follows. */
  readonly onOutput?: (text: string) => unknown;
}

export interface ExecResult {
  /** `exited` says that the shell itself has ended, as it does for `exit`. */
  readonly outcome: "finished" | "exited";
  /** Null only in cmd, if other typing or output has kept dure from asking for it. */
  readonly exitCode: number | null;
  /** Plain text, with line feeds as line ends. */
  readonly output: string;
  /** The number of the first line that was not given, from which `read` goes on. */
  readonly cursor: number;
  /** The shell's directory afterwards. */
  readonly directory: string | null;
}

/** How an `exec` ended, also if that was by a timeout. */
export interface ExecReport extends Omit<ExecResult, "outcome"> {
  readonly outcome: ExecResult["outcome"] | "timeout";
  /** After a timeout, the screen, with any question that the command is asking. */
  readonly screen: string;
  /** A cursor from which `read` gives all of the output again. */
  readonly firstLine: number;
}

/** A command is still running after its time. */
export class ExecTimeoutError extends TimeoutError {
  /** The output so far. */
  readonly output: string;
  /** The number of the first line that was not given. */
  readonly cursor: number;

  constructor(timeoutMs: number, { screen, output, cursor }: ExecReport) {
    super(`Timed out after ${timeoutMs / 1000} s, and the command runs on`, screen);
    this.output = output;
    this.cursor = cursor;
  }
}

const optionsSchema = lazily(() =>
  z.partial(z.strictObject({
    timeoutMs: timeoutSchema(),
    signal: signalSchema(),
    onOutput: callbackSchema(),
  }))
);

export type ExecRequest = Omit<Message<"exec">, "request">;

/** @throws {UsageError} */
export function execRequest(command: string, options: ExecOptions): ExecRequest {
  parseArgument(optionsSchema(), options, "The options");
  // As a file or a pipeline gives it: with a byte order mark, CRLF and a last line end.
  const text = typeof command === "string"
    ? command.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n").replace(/\n$/, "")
    : command;
  return {
    type: "exec",
    command: parseArgument(shellCommandSchema(), text, "The command"),
    timeoutMs: options.timeoutMs === Infinity ? undefined : options.timeoutMs,
    isLive: options.onOutput !== undefined,
  };
}

export async function exec(
  requests: Requests,
  request: ExecRequest,
  { signal, onOutput }: ExecOptions,
): Promise<ExecReport> {
  const { ran, screen: output = "" } = await requests.ask(request, { signal, onPart: onOutput });
  if (!ran) throw new DureError("The session did not say how the command ended");
  const { outcome, exitCode = null, cursor, firstLine = cursor, directory = null, screen = "" } =
    ran;
  return { outcome, exitCode, output, cursor, firstLine, directory, screen };
}

/** @throws {ExecTimeoutError} */
export function resultOfExec(report: ExecReport, { timeoutMs = 0 }: ExecOptions): ExecResult {
  const { outcome, exitCode, output, cursor, directory } = report;
  if (outcome === "timeout") throw new ExecTimeoutError(timeoutMs, report);
  return { outcome, exitCode, output, cursor, directory };
}

/** A command's output as it comes. Leaving the loop early leaves the command running. */
export interface ExecStream extends AsyncIterable<string> {
  /** Settles once all of the output has been taken. Its `output` is empty. */
  readonly result: Promise<ExecResult>;
}

/** Turns a call that takes `onOutput` into a stream, which throws what the call throws. */
export function streamOfExec(
  call: (options: ExecOptions) => Promise<ExecResult>,
  options: Omit<ExecOptions, "onOutput">,
): ExecStream {
  const { readable, writable } = new TransformStream<string, string>();
  const writer = writable.getWriter();
  const left = new AbortController();
  writer.closed.catch(() => left.abort(new DureError("The command's output was left unread")));
  const result = Promise.try(() => {
    parseArgument(optionsSchema(), options, "The options");
    const signal = AbortSignal.any([left.signal, ...options.signal ? [options.signal] : []]);
    const onOutput = (text: string) => writer.write(text).catch(() => left.signal.throwIfAborted());
    return call({ ...options, signal, onOutput });
  });
  result.then(() => writer.close(), (error) => writer.abort(error)).catch(() => {});
  return { result, [Symbol.asyncIterator]: () => readable.values() };
}
