/** Ready-made parts of a run's first record. */
import type { Size } from "../../support/size.ts";
import { type RunConfig, type Subject, SUBJECT_FORMAT } from "../transcript/record.ts";

/** The `root_id` of {@link runConfig}. */
export const DEFAULT_ROOT_ID = "workspace";

/** A config that the cooperation ports can deliver: seed 0, time 0, `C`, UTC and no network. */
export function runConfig(
  { columns, rows }: Size = { columns: 80, rows: 24 },
  changes: Partial<RunConfig> = {},
): RunConfig {
  return {
    seed: "0",
    clock: { mode: "manual", initial_ms: 0 },
    locale: "C",
    timezone: "UTC",
    terminal: { columns, rows, capabilities: [] },
    filesystem: { mode: "sandbox", root_id: DEFAULT_ROOT_ID },
    network: { mode: "deny" },
    ...changes,
  };
}

/** A subject that names this adapter and its screen model. `changes` can name the app. */
export function describeSubject(changes: Partial<Subject> = {}): Subject {
  return {
    format: SUBJECT_FORMAT,
    application: { id: "app", version: "unknown", build: "unknown" },
    fixture: { id: "none", version: "1" },
    adapter: { id: "dure.terminal", version: "1" },
    // Not termverify.vt: this model knows wide characters and reflow, and trims its lines.
    normalizer: { id: "dure.screen", version: "1" },
    state_schema: { id: "dure.terminal-state", version: "1" },
    ...changes,
  };
}
