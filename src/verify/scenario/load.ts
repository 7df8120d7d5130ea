/** From a scenario file to its scenarios. Whatever can be found wrong without running them, is. */
import { dirname, extname, isAbsolute, join, resolve } from "@std/path";
import type { Files } from "../../ports/files.ts";
import { UsageError } from "../../support/errors.ts";
import { parseJsonc } from "../../support/jsonc.ts";
import { type JsonPath, quotePath } from "../../support/schema.ts";
import { formatSize } from "../../support/size.ts";
import { MAX_SCENARIO_MIB, type ScenarioSource } from "./discover.ts";
import { type AppPlan, isInputStep, type Scenario, type Step } from "./scenario.ts";
import { type ScenarioFile, scenarioSchema, type ScenarioSettings } from "./schema.ts";
import { anchor, checkPaths, inherit, planApp } from "./settings.ts";
import { buildMasks, buildStep, type Fault, type StepContext } from "./step_builder.ts";
import type { StepFile } from "./step_schema.ts";
import { readText } from "./text_file.ts";

export type OperatingSystem = "windows" | "linux";

interface Layer {
  readonly path: string;
  readonly file: ScenarioFile;
}

/**
 * One scenario for each size that the file lists, and none if it has no steps and so is a base.
 *
 * @param text What to take for the file, if it has yet to be written.
 * @throws {UsageError} Naming the file, the step and the key.
 */
export async function loadScenario(
  files: Files,
  source: ScenarioSource,
  os: OperatingSystem,
  text?: string,
): Promise<Scenario[]> {
  const { path } = source;
  const fault = faultIn(path);
  const layers = await readLayers(files, path, text);
  const { steps: written } = layers[0].file;
  if (!written) return [];
  const settings = layers.toReversed().flatMap(({ path, file }): ScenarioSettings[] =>
    [file, file[os] ?? {}].map((each) => anchor(each, dirname(path)))
  ).reduce(inherit);
  const { skip } = settings;
  // What is skipped may need a folder, or have a command, that only another system has.
  if (skip === undefined) await checkPaths(files, settings, fault);
  else settings.command ??= [];
  const masks = await buildMasks(settings.mask, fault);

  const sizes = [settings.size].flat();
  const tags = sizes.map((size) => Array.isArray(settings.size) ? formatSize(size!) : undefined);
  if (new Set(tags).size < tags.length) throw fault(["size"], "has a size twice\nKeep one of them");
  const stem = path.slice(0, path.length - extname(path).length);
  return await Array.fromAsync(sizes, async (size, index): Promise<Scenario> => {
    const tag = tags[index];
    const plan = await planApp(settings, { fault, size, folder: dirname(path) });
    const snapshotPath = (name: string) => [stem, name, tag, "snap"].filter(Boolean).join(".");
    const steps = await buildSteps(written, { ...plan, fault, masks, snapshotPath });
    if (!checksSomething(plan, steps)) {
      throw fault(
        ["steps"],
        'check nothing\nAdd a check such as "expect", or an "until" to an input',
      );
    }
    return {
      ...{ ...plan, path, steps, skip },
      name: tag ? `${source.name}@${tag}` : source.name,
      keepsHistory: written.some((step) => step.in === "history"),
      snapshots: steps.flatMap((step) => step.kind === "snapshot" ? step.path : []),
      bases: layers.slice(1).map(({ path }) => path),
    };
  });
}

/** The file at `path`, then the one that it extends, and so on. */
async function readLayers(files: Files, path: string, own?: string): Promise<Layer[]> {
  const parse = (path: string, text = ""): Layer => (
    { path, file: parseJsonc(text, scenarioSchema, path, nameOf) }
  );
  const layers = [parse(path, own ?? await readText(files, path, MAX_SCENARIO_MIB))];
  for (let last = layers[0]; last.file.extends !== undefined; layers.push(last)) {
    const given = last.file.extends;
    const path = isAbsolute(given) ? given : join(dirname(last.path), given);
    const refuse = faultIn(last.path).bind(null, ["extends"]);
    if (layers.some((layer) => resolve(layer.path) === resolve(path))) {
      throw refuse(`leads back to ${path}\nBreak the circle`);
    }
    const text = await readText(files, path, MAX_SCENARIO_MIB);
    if (text === undefined) {
      throw refuse(`is not there: ${path}\nGive a path from this file's folder`);
    }
    last = parse(path, text);
    if (last.file.steps) {
      throw refuse(
        `names ${path}, which has steps\nMove the shared settings to a file without any`,
      );
    }
  }
  return layers;
}

async function buildSteps(written: readonly StepFile[], context: StepContext): Promise<Step[]> {
  const steps: Step[] = [];
  const snapshots = new Set<string>();
  let hasExited = false;
  for (const [index, each] of written.entries()) {
    const fault: Fault = (at, message) => context.fault(["steps", index, ...at], message);
    const step = await buildStep(each, { ...context, fault });
    if (hasExited && (isInputStep(step) || step.kind === "exit")) {
      throw fault([], 'comes after "exit"\nOnly checks of the last screen may follow that');
    }
    hasExited ||= step.kind === "exit";
    // Many file systems do not tell letter case apart.
    const name = each.snapshot?.toLowerCase();
    if (name && snapshots.has(name)) {
      throw fault(["snapshot"], `repeats ${JSON.stringify(each.snapshot)}\nGive each its own name`);
    }
    if (name) snapshots.add(name);
    steps.push(step);
  }
  return steps;
}

/** A cooperative app must answer each input with a marker. A still screen proves nothing. */
function checksSomething(
  { mode, never }: Pick<AppPlan, "mode" | "never">,
  steps: readonly Step[],
): boolean {
  return mode === "marker" || never.length > 0 ||
    steps.some((step) => !isInputStep(step) || (step.until && !("idleMs" in step.until)));
}

function faultIn(path: string): Fault {
  return (at, message) => new UsageError(`${path}: ${nameOf(at)} ${message}`);
}

/** Steps count from 1 here, as they do in every result. */
function nameOf(path: JsonPath): string {
  const [first, index, ...rest] = path;
  if (first !== "steps" || typeof index !== "number") return quotePath(path);
  return `step ${index + 1}${rest.length > 0 ? `: ${quotePath(rest)}` : ""}`;
}
