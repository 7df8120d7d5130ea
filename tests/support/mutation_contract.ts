/**
 * No broken twin passes, and no sound app fails. By default a third of the apps run once.
 * `DURE_MUTATION_RUNS=50` runs them all that many times, with four for each processor at once.
 */
import { assertEquals } from "@std/assert";
import { join } from "@std/path";
import { verify } from "../../mod.ts";
import { DEADLINE_MS, fixtureApp } from "./dure.ts";
import { temporaryFolder } from "./temporary_folder.ts";

const RUNS = Number(Deno.env.get("DURE_MUTATION_RUNS") ?? 1);
/** A broken twin fails when its deadline has passed, so that one is short. */
const BROKEN_DEADLINE_MS = 1000;

const ENTER = { key: "Enter" };
const MENU = [{ keys: ["ArrowDown", "ArrowDown", "ArrowUp"] }, { expect: "> Save" }];
const NO_ERROR = [ENTER, { expect: "Saved" }, { expectNot: "Error" }];
const GREEN = [ENTER, { expect: "Saved", style: { fg: "green" } }];

/** The steps for each app of twins.mjs. The last is the one that its twin must fail. */
const STEPS = {
  "sleepy menu": MENU,
  "busy menu": MENU,
  "dropped key": [{ text: "abc" }, { expect: "[abc]" }],
  "doubled key": [ENTER, { expect: "Count 1." }],
  "late error": NO_ERROR,
  "error after work": NO_ERROR,
  "error after work and a pause": NO_ERROR,
  "error drawn again": [ENTER, { expectNot: "Error" }],
  "text taken back": [ENTER, { expect: "Saved" }],
  "flashing error": [{ ...ENTER, until: "Done" }],
  "error that scrolls away": [{ ...ENTER, until: "Done" }, { expectNot: "Error", in: "history" }],
  "wrong colour": GREEN,
  "colour that changes": GREEN,
  "wrong place": [ENTER, { expect: "Saved", in: { rows: 1 } }],
  "cursor that slips": [ENTER, { cursor: { column: 5, row: 0 } }],
  "title that changes": [ENTER, { expect: "notes saved", in: "title" }],
  "file that is emptied": [ENTER, { expect: "kept", in: { file: "out.txt" } }],
  "crash on the way out": [ENTER, { expect: "Bye" }],
  "late crash": [ENTER, { expect: "Saved" }],
  "crash on the last key": [{ expect: "Ready" }, ENTER],
  "error under a spinner": [ENTER, { expectNot: "Error" }],
  "missed click": [{ click: "[Save]" }, { expect: "Clicked" }],
  "deaf app": [ENTER, { expect: "Ready" }],
};

const APPS = Object.entries(STEPS).filter((_, index) => RUNS > 1 || index % 3 === 0);

function writeScenarios(folder) {
  for (const [name, steps] of APPS) {
    for (const twin of ["sound", "broken"]) {
      const deadlineMs = twin === "broken" ? BROKEN_DEADLINE_MS : DEADLINE_MS;
      const last = steps.at(-1);
      const scenario = {
        command: fixtureApp("twins.mjs", name, twin),
        ready: { until: "Ready" },
        deadlineMs: 4 * DEADLINE_MS,
        temp: {},
        never: ["panic"],
        steps: [...steps.slice(0, -1), last.until ? last : { ...last, deadlineMs }],
      };
      Deno.writeTextFileSync(join(folder, `${name}, ${twin}.json`), JSON.stringify(scenario));
    }
  }
}

/** @param test Declares a test that runs on one platform only. */
export function mutationContract(test) {
  test("every broken twin fails at its last step, and every sound app passes", async () => {
    using folder = temporaryFolder();
    writeScenarios(folder.path);
    const wrong = [];

    for (let run = 1; run <= RUNS; run++) {
      const { scenarios } = await verify([folder.path], {
        jobs: 4 * navigator.hardwareConcurrency,
      });
      assertEquals(scenarios.length, 2 * APPS.length);
      for (const { name, steps, failure } of scenarios) {
        if (failure?.step === (name.endsWith("broken") ? steps.length - 1 : undefined)) continue;
        wrong.push(`${name}: ${failure ? `step ${failure.step}: ${failure.message}` : "passed"}`);
      }
      if (RUNS > 1) console.log(`Run ${run} of ${RUNS}, wrong so far: ${JSON.stringify(wrong)}`);
    }

    assertEquals(wrong, []);
  });
}
