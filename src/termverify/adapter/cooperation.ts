import type { Environment } from "../../ports/pseudoconsole.ts";
import type { Constraint, RunConfig } from "../transcript/record.ts";
import { type ConstraintPorts, type Receipt, unsupported } from "./constraints.ts";

/** The absolute path of a directory, with links resolved, or undefined if there is none there. */
export type DirectoryProbe = (path: string) => string | undefined;

export interface CooperationOptions {
  /** The directory that each `root_id` stands for. */
  readonly roots: Readonly<Record<string, string>>;
  /** Where the app starts, if not in its root. The receipt records it. */
  readonly directory?: string;
  readonly resolveDirectory: DirectoryProbe;
}

/** The variables by which each constraint reaches the app. */
const VARIABLES = {
  seed: (seed: string) => ({ TERMVERIFY_SEED: seed }),
  clock: ({ initial_ms }: RunConfig["clock"]) => ({ TERMVERIFY_CLOCK_INITIAL_MS: `${initial_ms}` }),
  // Not LANG or LC_ALL: a language tag is not the name of a locale that the system has.
  locale: (locale: string) => ({ TERMVERIFY_LOCALE: locale }),
  timezone: { TZ: "UTC0", TERMVERIFY_TIMEZONE: "UTC" },
  filesystem: (root: string) => ({ TERMVERIFY_FS_ROOT: root }),
  network: { TERMVERIFY_NETWORK: "deny" },
};

/** All that the cooperation ports deliver for a config that they accept. */
export function cooperationVariables(
  { seed, clock, locale }: RunConfig,
  root: string,
): Environment {
  return {
    ...VARIABLES.seed(seed),
    ...VARIABLES.clock(clock),
    ...VARIABLES.locale(locale),
    ...VARIABLES.timezone,
    ...VARIABLES.filesystem(root),
    ...VARIABLES.network,
  };
}

/**
 * Ports that tell the app its constraints through `TERMVERIFY_*` variables, and claim no more than
 * that. They create, delete and confine nothing.
 */
export function cooperationPorts(options: CooperationOptions): ConstraintPorts {
  const { roots, directory, resolveDirectory } = options;
  return {
    seed: (seed, runId) => receipt(runId, "seed", seed, VARIABLES.seed(seed)),
    clock: (clock, runId) => receipt(runId, "clock", clock, VARIABLES.clock(clock)),
    locale: (locale, runId) => receipt(runId, "locale", locale, VARIABLES.locale(locale)),
    timezone: (zone, runId) =>
      zone === "UTC"
        ? receipt(runId, "timezone", zone, VARIABLES.timezone)
        : unsupported(`The time zone ${JSON.stringify(zone)} cannot be delivered\nUse UTC`),
    filesystem(filesystem, runId) {
      const { root_id } = filesystem;
      const refuse = (message: string) => unsupported(message, { root_id });
      if (!Object.hasOwn(roots, root_id)) {
        return refuse(`No directory is given for the root "${root_id}"\nAdd it to the roots`);
      }
      const root = resolveDirectory(roots[root_id]);
      const cwd = directory === undefined ? root : resolveDirectory(directory);
      if (root === undefined || cwd === undefined) {
        const path = root === undefined ? roots[root_id] : directory;
        return refuse(`"${path}" is not a directory\nCreate it, or name another`);
      }
      return receipt(runId, "filesystem", filesystem, VARIABLES.filesystem(root), cwd);
    },
    network: (network, runId) =>
      network.mode === "deny"
        ? receipt(runId, "network", network, VARIABLES.network)
        : unsupported('A network allow-list cannot be delivered\nUse the mode "deny"'),
  };
}

function receipt<C extends Constraint>(
  runId: string,
  constraint: C,
  effective: RunConfig[C],
  env: Environment,
  cwd?: string,
): Receipt<C> {
  const delivery = { channel: "spawn-env", env, ...cwd !== undefined && { cwd } } as const;
  return { runId, constraint, effective, tier: "delivered", delivery };
}
