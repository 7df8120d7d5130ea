/** A scenario that has been read and checked, and is ready to run. */
import type { Environment } from "../../ports/pseudoconsole.ts";
import type { Until } from "../../terminal/condition.ts";
import type { TerminalInput } from "../../terminal/input.ts";
import type { RunConfig } from "../../termverify/transcript/record.ts";
import type { Expectation } from "./expectation.ts";

export interface Scenario {
  /** Its path from the folder that was searched, with `/` and no extension. */
  readonly name: string;
  readonly path: string;
  readonly command: readonly string[];
  readonly mode: "marker" | "unmodified";
  /** What shows that an unmodified app has started. */
  readonly ready?: Until;
  readonly deadlineMs: number;
  readonly config: RunConfig;
  readonly root: string;
  readonly directory: string;
  readonly variables: Environment;
  readonly steps: readonly Step[];
}

export type Step = InputStep | ExpectStep | SnapshotStep | ExitStep;

interface Labelled {
  /** The step in a few words, such as `key Control+s`. */
  readonly label: string;
}

export interface InputStep extends Labelled {
  readonly kind: "input";
  readonly input: TerminalInput;
  readonly until?: Until;
}

export interface ExpectStep extends Labelled {
  readonly kind: "expect";
  readonly expectation: Expectation;
}

export interface SnapshotStep extends Labelled {
  readonly kind: "snapshot";
  readonly path: string;
  readonly styles: boolean;
}

export interface ExitStep extends Labelled {
  readonly kind: "exit";
  readonly code: number;
}
