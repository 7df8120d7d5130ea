// From the settings of a scenario, or the options of the test API, to a plan for starting the app.

import { isAbsolute, join, resolve } from "@std/path";
import type { Files } from "../../ports/files.ts";
import type { JsonPath } from "../../support/schema.ts";
import type { Size } from "../../support/size.ts";
import { cooperationVariables } from "../../termverify/adapter/cooperation.ts";
import { runConfig } from "../../termverify/adapter/defaults.ts";
import type { AppPlan } from "./scenario.ts";
import { DEFAULT_DEADLINE_MS, DEFAULT_SETTLE_MS, type ScenarioSettings } from "./schema.ts";
import { buildSearch, buildUntil, type Fault } from "./step_builder.ts";
import { TEMP_PLACEHOLDER } from "./temp_folder.ts";

/** The variables that the cooperation ports set. */
const DELIVERED = Object.keys(cooperationVariables(runConfig(), ""));

/** Makes each path count from `folder`, which is that of the file that gives it. */
export function anchor(settings: ScenarioSettings, folder: string): ScenarioSettings {
  const { command, cwd, env, temp, constraints } = settings;
  const expand = (text: string) => text.replaceAll("${scenarioDir}", () => resolve(folder));
  const locate = (path: string) =>
    isAbsolute(expand(path)) || path.startsWith(TEMP_PLACEHOLDER)
      ? expand(path)
      : join(folder, path);
  const variables = Object.entries(env ?? {}).map(([name, text]) => [name, text && expand(text)]);
  return {
    ...settings,
    ...(command && { command: command.map(expand) }),
    ...(cwd && { cwd: locate(cwd) }),
    ...(temp?.copy && { temp: { ...temp, copy: temp.copy.map(locate) } }),
    ...(constraints?.root && { constraints: { ...constraints, root: locate(constraints.root) } }),
    env: Object.fromEntries(variables),
  };
}

/** `own` on top of `base`. Lists of text add up, and variables and constraints merge by name. */
export function inherit(base: ScenarioSettings, own: ScenarioSettings): ScenarioSettings {
  return {
    ...base,
    ...own,
    env: { ...base.env, ...own.env },
    constraints: { ...base.constraints, ...own.constraints },
    never: [...base.never ?? [], ...own.never ?? []],
    mask: [...base.mask ?? [], ...own.mask ?? []],
  };
}

export interface PlanContext {
  readonly fault: Fault;
  readonly size: Size | undefined;
  /** Where the app runs by default. */
  readonly folder: string;
}

/** @throws {UsageError} From `fault`. */
export async function planApp(
  settings: ScenarioSettings,
  { fault, size, folder }: PlanContext,
): Promise<Omit<AppPlan, "keepsHistory">> {
  const { command, ready, cwd, temp, env = {}, never = [], constraints = {} } = settings;
  const { deadlineMs = DEFAULT_DEADLINE_MS, settleMs = DEFAULT_SETTLE_MS } = settings;
  const { seed = "0", clock = 0, locale = "C", root = folder } = constraints;
  if (!command) throw fault(["command"], 'is missing\nAdd it, as in ["my-tui", "--demo"]');
  const taken = Object.keys(env).find((name) => DELIVERED.includes(name.toUpperCase()));
  if (taken !== undefined) {
    throw fault(["env", taken], 'is set by dure\nRemove it, and see "constraints"');
  }
  if (!temp && JSON.stringify([command, cwd, env, root]).includes(TEMP_PLACEHOLDER)) {
    throw fault(["temp"], `is missing, but ${TEMP_PLACEHOLDER} is used\nAdd "temp": {}`);
  }
  for (const [index, each] of never.entries()) await buildSearch(each, fault, ["never", index]);
  const inReady: Fault = (at, message) => fault(["ready", ...at], message);
  return {
    ...{ command, deadlineMs, settleMs, root, temp, variables: env },
    mode: ready === "marker" ? "marker" : "unmodified",
    ready: typeof ready === "object"
      ? await buildUntil(ready, { fault: inReady, deadlineMs })
      : undefined,
    config: runConfig(size, { seed, locale, clock: { mode: "manual", initial_ms: clock } }),
    directory: cwd ?? (temp ? undefined : folder),
    never: never.map((each) => typeof each === "string" ? { text: each } : each),
  };
}

/** @throws {UsageError} From `fault`, for a path that leads nowhere. */
export async function checkPaths(
  files: Files,
  { cwd, constraints, temp }: ScenarioSettings,
  fault: Fault,
): Promise<void> {
  const folders: [JsonPath, string | undefined][] = [
    [["cwd"], cwd],
    [["constraints", "root"], constraints?.root],
  ];
  for (const [at, path] of folders) {
    if (!path || path.startsWith(TEMP_PLACEHOLDER) || await files.kindOf(path) === "directory") {
      continue;
    }
    throw fault(at, `is not a folder: ${path}\nGive a path from the scenario's own folder`);
  }
  for (const [index, path] of (temp?.copy ?? []).entries()) {
    if (await files.kindOf(path)) continue;
    throw fault(["temp", "copy", index], `is not there: ${path}\nName a file or a folder`);
  }
}
