/** Negotiation: which of a run's constraints can be met, and how each reaches the app. */
import type { Environment, Launch } from "../../ports/pseudoconsole.ts";
import { messageOf } from "../../support/errors.ts";
import { InvalidTranscriptError } from "../transcript/limits.ts";
import {
  type CapabilityResult,
  type Constraint,
  CONSTRAINTS,
  type Delivery,
  type Json,
  type Payloads,
  type RunConfig,
  type Tier,
} from "../transcript/record.ts";
import { Failure } from "./failure.ts";

/** A port's word that it has handed a constraint over. Whether the app obeys is not known. */
export interface Receipt<C extends Constraint = Constraint> {
  readonly runId: string;
  readonly constraint: C;
  /** Must equal what was requested. */
  readonly effective: RunConfig[C];
  readonly tier: Tier;
  readonly delivery?: Delivery;
}

/** A port's word that it cannot meet a constraint. */
export interface Refusal {
  readonly code: "constraint-unsupported" | "constraint-not-enforced";
  readonly message: string;
  readonly details?: Json;
}

type Port<C extends Constraint> = (requested: RunConfig[C], runId: string) => Receipt<C> | Refusal;

/** A port for each constraint but `terminal`, which is the adapter's. A missing port refuses. */
export type ConstraintPorts = { readonly [C in Exclude<Constraint, "terminal">]?: Port<C> };

interface Negotiation {
  readonly runId: string;
  readonly config: RunConfig;
  readonly ports: ConstraintPorts;
  readonly hasTerminal: () => boolean;
  /** Records an applied result. Throws an {@link InvalidTranscriptError} if it is unsound. */
  readonly accept: (result: CapabilityResult) => void;
}

/**
 * Asks for each constraint in turn, up to the first refusal.
 *
 * @returns That refusal, or else what is to be delivered.
 * @throws {Failure} If a port throws or gives a receipt for something else.
 */
export function negotiate(run: Negotiation): Payloads["run.unsupported"] | Delivery[] {
  const deliveries: Delivery[] = [];
  for (const constraint of CONSTRAINTS) {
    try {
      const answer = ask(constraint, run);
      if ("code" in answer) {
        const { code, message, details } = answer;
        return { constraint, code, message, ...details !== undefined && { details } };
      }
      const { effective, tier, delivery } = answer;
      if (answer.runId !== run.runId || answer.constraint !== constraint) {
        throw new Error("its receipt is for another run or constraint");
      }
      if (constraint !== "terminal" && tier !== "delivered") {
        throw new Error('its receipt must have the tier "delivered"');
      }
      run.accept({ constraint, status: "applied", effective, tier, ...delivery && { delivery } });
      if (delivery) deliveries.push(delivery);
    } catch (cause) {
      throw portFailure(constraint, cause);
    }
  }
  return deliveries;
}

export function portFailure(constraint: Constraint, cause: unknown): Failure {
  const reason = cause instanceof InvalidTranscriptError ? cause.rule : messageOf(cause);
  return new Failure(`The ${constraint} port failed: ${reason}`, { constraint });
}

function ask(constraint: Constraint, run: Negotiation): Receipt | Refusal {
  const { runId, config, ports } = run;
  if (constraint === "terminal") {
    if (config.terminal.capabilities.length > 0) {
      return unsupported("No terminal capability can be guaranteed\nRequest none");
    }
    return run.hasTerminal()
      ? { runId, constraint, effective: config.terminal, tier: "os" }
      : unsupported("This system has no pseudoconsoles\nUse Windows 10 1809 or later, or Linux");
  }
  const port = ports[constraint] as Port<Constraint> | undefined;
  // A copy, so that a port cannot make its receipt true by changing the request.
  return port?.call(ports, structuredClone(config[constraint]), runId) ?? {
    code: "constraint-not-enforced",
    message: `Nothing applies the ${constraint} constraint\n` +
      "Opt in to the cooperation ports by giving createAdapter() a root, or pass your own",
  };
}

export function unsupported(message: string, details?: Json): Refusal {
  return { code: "constraint-unsupported", message, details };
}

/**
 * The variables and directory that make the receipts true, with the caller's own variables.
 *
 * @throws {Failure} If a variable is set twice.
 */
export function spawnOverlay(
  deliveries: readonly Delivery[],
  extra: Environment,
): Pick<Launch, "variables" | "directory"> {
  const variables = Object.entries(extra);
  // Letter case tells variables apart on some platforms only.
  const taken = new Set(Object.keys(extra).map((name) => name.toUpperCase()));
  let directory: string | undefined;
  for (const delivery of deliveries) {
    if (delivery.channel !== "spawn-env") continue;
    for (const [name, value] of Object.entries(delivery.env)) {
      if (taken.has(name.toUpperCase())) {
        throw new Failure(
          `The variable ${name} is set twice\nA constraint delivers it, so set it nowhere else`,
          { during: "spawn-overlay", invariant: "delivery-disjoint" },
        );
      }
      taken.add(name.toUpperCase());
      variables.push([name, value]);
    }
    // Only the filesystem's receipt may have one: any other was refused as it was recorded.
    directory ??= delivery.cwd;
  }
  return { variables: Object.fromEntries(variables), directory };
}
