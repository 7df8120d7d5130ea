import { MAX_JOBS, MAX_RUNS } from "../../src/verify/options.ts";
import { formatNotes, formatSummary } from "../../src/verify/report/text.ts";
import { parseShard } from "../../src/verify/selection.ts";
import { verify } from "../api/verify.ts";
import { interruptibly } from "../interruption.ts";
import type { Invocation } from "../invocation.ts";
import { reportDetail, stdout } from "../output.ts";
import { VerifyProgress } from "../verify_progress.ts";

export default function (invocation: Invocation): Promise<number> {
  return interruptibly((signal) => run(invocation, signal));
}

async function run(invocation: Invocation, signal: AbortSignal): Promise<number> {
  const shard = invocation.text("shard");
  using progress = new VerifyProgress(stdout);
  const result = await verify(invocation.operands, {
    update: invocation.has("update"),
    jobs: invocation.number("jobs", { min: 1, max: MAX_JOBS, whole: true }),
    filter: invocation.text("filter"),
    repeat: invocation.number("repeat", { min: 1, max: MAX_RUNS, whole: true }),
    shard: shard === undefined ? undefined : parseShard(shard),
    report: invocation.text("report"),
    junit: invocation.text("junit"),
    cast: invocation.text("cast"),
    transcripts: invocation.text("transcripts"),
    redact: invocation.has("redact"),
    main: invocation.main,
    signal,
    onPlan: (scenarios) => progress.plan(scenarios),
    onStep: invocation.has("verbose")
      ? ({ name, steps }, step) => reportDetail(`${name}: ${steps[step - 1]?.label ?? "start"}`)
      : (scenario, step) => progress.step(scenario, step),
    onResult: (each) => progress.result(each),
  });
  if (result.scenarios.length === 0) stdout.line(`No scenario falls to shard ${shard}`);
  if (invocation.has("verbose")) {
    for (const path of result.passedOver) reportDetail(`${path} is no scenario`);
  }
  for (const note of formatNotes(result)) stdout.line(`\n${note}`);
  stdout.line(`\n${stdout.style(result.passed ? "green" : "red", formatSummary(result))}`);
  return result.passed ? 0 : 1;
}
