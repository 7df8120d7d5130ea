import type { Query } from "../../screen/query.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import type { Notice } from "../transcript/record.ts";
import { describeEpoch, type EpochRequest } from "./epochs.ts";
import { detail, Failure } from "./failure.ts";
import { outputBudget } from "./geometry.ts";

/** The diagnostic of an epoch that something other than a marker ended. Replay looks for it. */
export const WAIT_CONDITION = "wait-condition";

/** A kind may name a mode or a colour, so an app can make up any number of them. */
const MAX_QUERY_KINDS = 64;

const encoder = new TextEncoder();

/** What an epoch leaves to be recorded. */
export interface EpochOutput {
  readonly diagnostics: readonly Notice[];
  /** The raw output. */
  readonly output: string;
}

/**
 * Listens to a terminal, and gathers each epoch's output and what must be disclosed about it. An
 * epoch whose output passes its budget fails the terminal.
 */
export class EpochLog {
  #terminal: Terminal;
  #keepsOutput: boolean;
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #request: EpochRequest | undefined;
  #bytes = 0;
  #output = "";
  #heardOutput = false;
  #answered = new Set<string>();

  constructor(terminal: Terminal, keepsOutput: boolean) {
    this.#terminal = terminal;
    this.#keepsOutput = keepsOutput;
    terminal.requests.add((request) => this.#request = request);
    terminal.output.add((chunk) => this.#addOutput(chunk));
    terminal.answers.add((query) => this.#addAnswer(query));
    // Half a character at the very end becomes U+FFFD.
    terminal.exits.add(() => this.#output += this.#decoder.decode());
  }

  /** What the epoch has gathered, if it has begun to wait. */
  get epoch(): EpochOutput | undefined {
    const request = this.#request;
    if (!request) return undefined;
    const diagnostics: Notice[] = [];
    if (this.#answered.size > 0) {
      diagnostics.push({
        code: "query-answered",
        message: "The terminal answered queries, which the app or its console host got as input",
        details: { queries: [...this.#answered].sort() },
      });
    }
    // Only an epoch that a marker alone ends does so at the same point in every run.
    if (!request.awaitsMarker || request.until?.length) {
      const message = `This epoch waited for ${detail(describeEpoch(request))}`;
      diagnostics.push({ code: WAIT_CONDITION, message });
    }
    return { diagnostics, output: this.#output };
  }

  /** The output since the last epoch ended. */
  get output(): string {
    return this.#output;
  }

  /** The failure of an epoch that has run out of time while it was `during` that. */
  late(deadlineMs: number, during: "write" | "read" | "probe"): Failure {
    const awaited = during === "read"
      ? describeEpoch(this.#request!)
      : { write: "the app to take its input", probe: "the size probe" }[during];
    return new Failure(`Timed out after ${deadlineMs} ms waiting for ${awaited}`, {
      "abort-deadline-ms": deadlineMs,
      // Silence is a read that never returned. Otherwise it was the epoch that went on too long.
      "bound": this.#heardOutput ? "epoch" : "read",
      "during": during,
    });
  }

  endEpoch(): void {
    this.#request = undefined;
    this.#bytes = 0;
    this.#output = "";
    this.#heardOutput = false;
    this.#answered.clear();
  }

  #addOutput(chunk: Uint8Array): void {
    this.#heardOutput = true;
    if (!this.#keepsOutput) return;
    const text = this.#decoder.decode(chunk, { stream: true });
    const budget = outputBudget(this.#terminal.model.screen.size);
    this.#bytes += encoder.encode(text).length;
    if (this.#bytes <= budget) return void (this.#output += text);
    this.#terminal.fail(
      new Failure(
        `One step printed more than the ${budget} bytes that a transcript can hold for it\n` +
          "Make the app print less in each step, or do not record the run",
        { "budget": "bytes", "epoch-output-byte-budget": budget },
      ),
    );
  }

  #addAnswer({ kind }: Query): void {
    if (this.#answered.size < MAX_QUERY_KINDS) this.#answered.add(kind);
  }
}
