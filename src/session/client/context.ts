import type { Host } from "../../ports/host.ts";
import { HOME_VARIABLE } from "../protocol/variables.ts";
import { Store, type Trace } from "../store/store.ts";

/** What every operation on a user's sessions works with. */
export interface Context {
  readonly host: Host;
  readonly store: Store;
  /** Whether the store is somewhere else than in its usual place. */
  readonly isHomeMoved: boolean;
  /** The command that starts a supervisor, less its arguments. */
  readonly supervisorCommand: () => readonly string[];
  readonly trace?: Trace;
}

export function createContext(
  host: Host,
  options: Pick<Context, "supervisorCommand" | "trace"> & { readonly home?: string },
): Context {
  const { surroundings } = host;
  const moved = options.home ?? surroundings.variable(HOME_VARIABLE);
  const home = moved === undefined ? surroundings.defaultHome() : surroundings.absolutePath(moved);
  const { supervisorCommand, trace } = options;
  const store = new Store(host, home, trace);
  return { host, store, isHomeMoved: moved !== undefined, supervisorCommand, trace };
}
