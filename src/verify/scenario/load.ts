/** From a scenario file to a scenario. Whatever can be found wrong without running it, is. */
import { dirname, extname, isAbsolute, join } from "@std/path";
import { formatKey, isChord } from "../../keys/chord.ts";
import { encodeFixed } from "../../keys/fixed_encoding.ts";
import type { Files } from "../../ports/files.ts";
import { UsageError } from "../../support/errors.ts";
import { parseJsonc } from "../../support/jsonc.ts";
import { type JsonPath, quotePath } from "../../support/schema.ts";
import { formatSize } from "../../support/size.ts";
import { describeUntil, type Until } from "../../terminal/condition.ts";
import { cooperationVariables } from "../../termverify/adapter/cooperation.ts";
import { runConfig } from "../../termverify/adapter/defaults.ts";
import { MAX_SCENARIO_MIB, type ScenarioSource } from "./discover.ts";
import {
  describeCursor,
  type Expectation,
  expectCursor,
  expectMatch,
  expectNoText,
  expectText,
} from "./expectation.ts";
import type { InputStep, Scenario, Step } from "./scenario.ts";
import {
  DEFAULT_DEADLINE_MS,
  type ScenarioFile,
  scenarioSchema,
  type StepFile,
  WAIT_KINDS,
} from "./schema.ts";
import { readText } from "./text_file.ts";

const LABEL_LENGTH = 60;

/** The variables that the cooperation ports set. */
const DELIVERED = Object.keys(cooperationVariables(runConfig(), ""));

/** @throws {UsageError} Naming the file, the step and the key. */
export async function loadScenario(files: Files, source: ScenarioSource): Promise<Scenario> {
  const text = await readText(files, source.path, MAX_SCENARIO_MIB) ?? "";
  const file = parseJsonc(text, scenarioSchema, source.path, nameOf);
  return await new Loader(files, source, file).load();
}

/** Steps count from 1 here, as they do in every result. */
function nameOf(path: JsonPath): string {
  const [first, index, ...rest] = path;
  if (first !== "steps" || typeof index !== "number") return quotePath(path);
  return `step ${index + 1}${rest.length > 0 ? `: ${quotePath(rest)}` : ""}`;
}

function quoted(text: string): string {
  const short = text.length > LABEL_LENGTH ? `${text.slice(0, LABEL_LENGTH)}…` : text;
  return JSON.stringify(short);
}

class Loader {
  #files: Files;
  #source: ScenarioSource;
  #file: ScenarioFile;
  #deadlineMs: number;
  #snapshots = new Set<string>();
  #exited = false;

  constructor(files: Files, source: ScenarioSource, file: ScenarioFile) {
    this.#files = files;
    this.#source = source;
    this.#file = file;
    this.#deadlineMs = file.deadlineMs ?? DEFAULT_DEADLINE_MS;
  }

  async load(): Promise<Scenario> {
    const { command, size, ready, cwd, env = {}, constraints = {} } = this.#file;
    const { seed = "0", clock = 0, locale = "C", root } = constraints;
    const taken = Object.keys(env).find((name) => DELIVERED.includes(name.toUpperCase()));
    if (taken !== undefined) {
      throw this.#fault(["env", taken], 'is set by dure\nRemove it, and see "constraints"');
    }
    const steps: Step[] = [];
    for (const [index, step] of this.#file.steps.entries()) {
      steps.push(await this.#step(step, ["steps", index]));
    }
    return {
      ...this.#source,
      command,
      mode: ready === "marker" ? "marker" : "unmodified",
      ready: typeof ready === "object" ? await this.#until(ready, ["ready"]) : undefined,
      deadlineMs: this.#deadlineMs,
      config: runConfig(size, { seed, locale, clock: { mode: "manual", initial_ms: clock } }),
      root: await this.#folder(root, ["constraints", "root"]),
      directory: await this.#folder(cwd, ["cwd"]),
      variables: env,
      steps,
    };
  }

  #fault(at: JsonPath, message: string): UsageError {
    return new UsageError(`${this.#source.path}: ${nameOf(at)} ${message}`);
  }

  async #folder(given: string | undefined, at: JsonPath): Promise<string> {
    const own = dirname(this.#source.path);
    if (given === undefined) return own;
    const path = isAbsolute(given) ? given : join(own, given);
    if (await this.#files.kindOf(path) === "directory") return path;
    throw this.#fault(at, `is not a folder: ${path}\nGive a path from the scenario's own folder`);
  }

  async #step(step: StepFile, at: JsonPath): Promise<Step> {
    const { expect, expectNot, expectRegex, cursor, snapshot, exit } = step;
    const expecting = (label: string, expectation: Expectation): Step => (
      { kind: "expect", label, expectation }
    );
    if (expect !== undefined) return expecting(`expect ${quoted(expect)}`, expectText(expect));
    if (expectNot !== undefined) {
      return expecting(`expectNot ${quoted(expectNot)}`, expectNoText(expectNot));
    }
    if (expectRegex !== undefined) {
      const match = await this.#match(expectRegex, [...at, "expectRegex"]);
      return expecting(`expectRegex ${quoted(expectRegex)}`, match);
    }
    if (cursor) return expecting(`cursor ${describeCursor(cursor)}`, expectCursor(cursor));
    if (snapshot !== undefined) return this.#snapshot(snapshot, step.styles ?? false, at);

    if (this.#exited) {
      throw this.#fault(at, 'comes after "exit"\nOnly checks of the last screen may follow that');
    }
    if (exit !== undefined) {
      this.#exited = true;
      // Some shells show a status above 2^31 as a negative number.
      return { kind: "exit", label: `exit ${exit}`, code: exit >>> 0 };
    }
    const { label, input } = this.#input(step, at);
    const until = await this.#until(step, at);
    return {
      kind: "input",
      label: until ? `${label}, wait for ${describeUntil(until)}` : label,
      input,
      until,
    };
  }

  #input({ text, paste, key, resize }: StepFile, at: JsonPath): Pick<InputStep, "label" | "input"> {
    if (text !== undefined) return { label: `text ${quoted(text)}`, input: { text } };
    if (paste !== undefined) return { label: `paste ${quoted(paste)}`, input: { paste } };
    if (resize) return { label: `resize ${formatSize(resize)}`, input: { resize } };
    if (this.#file.ready === "marker" && isChord(key) && encodeFixed(key) === undefined) {
      throw this.#fault(
        [...at, "key"],
        `cannot be ${formatKey(key)}, which has no fixed bytes for a cooperative app\n` +
          'Send the bytes that the app expects as "text"',
      );
    }
    return { label: `key ${formatKey(key!)}`, input: { key: key! } };
  }

  #snapshot(name: string, styles: boolean, at: JsonPath): Step {
    // Many file systems do not tell letter case apart.
    if (this.#snapshots.has(name.toLowerCase())) {
      throw this.#fault([...at, "snapshot"], `repeats ${quoted(name)}\nGive each its own name`);
    }
    this.#snapshots.add(name.toLowerCase());
    const own = this.#source.path;
    const path = `${own.slice(0, own.length - extname(own).length)}.${name}.snap`;
    return { kind: "snapshot", label: `snapshot ${quoted(name)}`, path, styles };
  }

  async #until(wait: object, at: JsonPath): Promise<Until | undefined> {
    const [key, value] = Object.entries(wait).find(([key]) => WAIT_KINDS.has(key)) ?? [];
    if (key === undefined) return undefined;
    const kind = WAIT_KINDS.get(key)!;
    if (kind === "regex") await this.#match(value, [...at, key]);
    if (kind !== "idleMs") return { [kind]: value } as Until;
    if (value * 1000 < this.#deadlineMs) return { idleMs: value * 1000 };
    throw this.#fault(
      [...at, key],
      `is ${value} seconds, which cannot pass within the deadline of ${this.#deadlineMs} ms\n` +
        'Give it in seconds, as in 0.2, or raise "deadlineMs"',
    );
  }

  async #match(regex: string, at: JsonPath): Promise<Expectation> {
    try {
      return await expectMatch(regex);
    } catch (error) {
      throw error instanceof UsageError ? this.#fault(at, `is wrong: ${error.message}`) : error;
    }
  }
}
