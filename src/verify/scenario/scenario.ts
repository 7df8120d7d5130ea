/** A scenario that has been read and checked, and is ready to run. */
import type { Chord } from "../../keys/chord.ts";
import type { Gesture, MouseOptions } from "../../keys/mouse.ts";
import type { Until } from "../../terminal/condition.ts";
import type { TerminalInput } from "../../terminal/input.ts";
import type { Rectangle } from "../../terminal/locate/screen_copy.ts";
import type { Sought } from "../../terminal/locate/search.ts";
import type { Target } from "../../terminal/locate/target.ts";
import type { RunConfig } from "../../termverify/transcript/record.ts";
import type { Check } from "../check/checks.ts";
import type { Mask } from "../check/mask.ts";

/** How an app is started and judged, in a scenario and in the test API. */
export interface AppPlan {
  readonly command: readonly string[];
  readonly mode: "marker" | "unmodified";
  /** What shows that an unmodified app has started. */
  readonly ready?: Until;
  readonly deadlineMs: number;
  readonly settleMs: number;
  readonly config: RunConfig;
  readonly root: string;
  /** Absent if the app runs in its temporary folder. */
  readonly directory?: string;
  readonly temp?: TempContents;
  /** Null unsets one. */
  readonly variables: Readonly<Record<string, string | null>>;
  readonly never: readonly Sought[];
  /** Whether what scrolls away is kept, which only a check of the history needs. */
  readonly keepsHistory: boolean;
}

/** What a fresh temporary folder starts with. */
export interface TempContents {
  /** What to copy into it first: a file, or all that a folder holds. */
  readonly copy?: readonly string[];
  /** The text of each file to write in it, by path. */
  readonly files?: Readonly<Record<string, string>>;
}

export interface Scenario extends AppPlan {
  /** Its path from the folder that was searched, with `/`, no extension, and `@SIZE` if need be. */
  readonly name: string;
  readonly path: string;
  readonly steps: readonly Step[];
  /** Why it is not run. */
  readonly skip?: string;
  /** The paths of its snapshots. */
  readonly snapshots: readonly string[];
  /** The paths of the files that it extends. */
  readonly bases: readonly string[];
}

export type Step = InputStep | KeysStep | MouseStep | ExpectStep | SnapshotStep | ExitStep;

interface AnyStep {
  /** The step in a few words, such as `key Control+s`. */
  readonly label: string;
  readonly deadlineMs: number;
}

export interface InputStep extends AnyStep {
  readonly kind: "input";
  readonly input: TerminalInput;
  readonly until?: Until;
}

export interface KeysStep extends AnyStep {
  readonly kind: "keys";
  readonly keys: readonly Chord[];
  readonly until?: Until;
}

export interface MouseStep extends AnyStep, MouseOptions {
  readonly kind: "mouse";
  readonly gesture: Gesture;
  /** Where it happens, and for a drag where it ends. */
  readonly targets: readonly Target[];
  readonly until?: Until;
}

export interface ExpectStep extends AnyStep {
  readonly kind: "expect";
  readonly check: Check;
}

export interface SnapshotStep extends AnyStep {
  readonly kind: "snapshot";
  readonly path: string;
  readonly styles: boolean;
  readonly rectangle?: Rectangle;
  readonly masks: readonly Mask[];
}

export interface ExitStep extends AnyStep {
  readonly kind: "exit";
  readonly code: number | "interrupt";
}

export function isInputStep(step: Step): step is InputStep | KeysStep | MouseStep {
  return ["input", "keys", "mouse"].includes(step.kind);
}
