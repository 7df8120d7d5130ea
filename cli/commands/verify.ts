import { verify } from "../../ffi/verify.ts";
import { formatSummary } from "../../src/report/text.ts";
import { parseShard } from "../../src/scenario/discover.ts";
import { MAX_JOBS } from "../../src/scenario/verify.ts";
import type { Invocation } from "../invocation.ts";
import { reportDetail, stdout } from "../output.ts";
import { VerifyProgress } from "../verify_progress.ts";

/** As a shell reports a command that Ctrl+C ended. */
const INTERRUPTED = 130;

export default async function (invocation: Invocation): Promise<number> {
  // Dying at once would leave behind, on Linux, any app that ignores a hang-up.
  const interruption = new AbortController();
  const interrupt = () => interruption.abort();
  Deno.addSignalListener("SIGINT", interrupt);
  try {
    return await run(invocation, interruption.signal);
  } catch (error) {
    if (error === interruption.signal.reason) return INTERRUPTED;
    throw error;
  } finally {
    Deno.removeSignalListener("SIGINT", interrupt);
  }
}

async function run(invocation: Invocation, signal: AbortSignal): Promise<number> {
  const shard = invocation.text("shard");
  using progress = new VerifyProgress(stdout);
  const result = await verify(invocation.operands, {
    update: invocation.has("update"),
    jobs: invocation.number("jobs", { min: 1, max: MAX_JOBS, whole: true }),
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
  stdout.line(`\n${stdout.style(result.passed ? "green" : "red", formatSummary(result))}`);
  return result.passed ? 0 : 1;
}
