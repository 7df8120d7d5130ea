import type { Query } from "../../screen/query.ts";
import type { Notice } from "../transcript/record.ts";
import { detail, Failure } from "./failure.ts";
import type { Goal } from "./goal.ts";
import type { EpochOutput } from "./run_recorder.ts";

/** The diagnostic of an epoch that something other than a marker ended. Replay looks for it. */
export const WAIT_CONDITION = "wait-condition";

/** A kind may name a mode or a colour, so an app can make up any number of them. */
const MAX_QUERY_KINDS = 64;

const encoder = new TextEncoder();

/** Gathers one epoch's output, within its budget, and what must be disclosed about the epoch. */
export class EpochLog {
  #goal: Goal;
  #budget: number | undefined;
  #bytes = 0;
  #output = "";
  #heardOutput = false;
  #answered = new Set<string>();

  /** @param budget Without one the run is not recorded, and no output is kept. */
  constructor(goal: Goal, budget: number | undefined) {
    this.#goal = goal;
    this.#budget = budget;
  }

  get heardOutput(): boolean {
    return this.#heardOutput;
  }

  get findings(): EpochOutput {
    const diagnostics: Notice[] = [];
    if (this.#answered.size > 0) {
      diagnostics.push({
        code: "query-answered",
        message: "The terminal answered queries, which the app or its console host got as input",
        details: { queries: [...this.#answered].sort() },
      });
    }
    if (!this.#goal.repeatable) {
      diagnostics.push({
        code: WAIT_CONDITION,
        message: `This epoch waited for ${detail(this.#goal.description)}`,
      });
    }
    return { diagnostics, output: this.#output };
  }

  /** @throws {Failure} If this takes the epoch past its budget. */
  addOutput(text: string): void {
    this.#heardOutput = true;
    if (this.#budget === undefined) return;
    this.#bytes += encoder.encode(text).length;
    if (this.#bytes > this.#budget) {
      throw new Failure(
        `One step printed more than the ${this.#budget} bytes that a transcript can hold for it\n` +
          "Make the app print less in each step, or do not record the run",
        { "budget": "bytes", "epoch-output-byte-budget": this.#budget },
      );
    }
    this.#output += text;
  }

  addAnswers(queries: readonly Query[]): void {
    for (const { kind } of queries) {
      if (this.#answered.size < MAX_QUERY_KINDS) this.#answered.add(kind);
    }
  }
}
