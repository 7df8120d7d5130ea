import type { ExitStatus } from "../../ports/pseudoconsole.ts";
import { DureError } from "../../support/errors.ts";
import type { ScenarioFailure } from "./result.ts";
import type { ScenarioApp } from "./scenario_app.ts";

type Evidence = Pick<ScenarioFailure, "frame" | "diff" | "snapshot">;

/** The app did not do what a step asked. */
export class StepFailure extends DureError {
  override name = "StepFailure";

  constructor(message: string, readonly evidence: Evidence = {}) {
    super(message);
  }
}

/** What is reported of `error`, with the screen that decided or else the present one. */
export async function failureAt(
  step: number,
  error: DureError,
  app: ScenarioApp,
): Promise<ScenarioFailure> {
  const evidence = error instanceof StepFailure ? error.evidence : {};
  const frame = evidence.frame ?? await app.look((screen) => screen.frame());
  return { step, message: error.message, ...evidence, frame };
}

export function describeExit({ code, signal }: ExitStatus): string {
  if (signal !== undefined) return `The app was ended by ${signal}`;
  // Crash statuses are known by their hexadecimal form.
  const hex = code >= 2 ** 31 ? ` (0x${code.toString(16).toUpperCase()})` : "";
  return `The app exited with status ${code}${hex}`;
}
