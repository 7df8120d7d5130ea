// Turns samples into medians, spread, ratios and verdicts.

/** With fewer samples, a 99th percentile would be the maximum under another name. */
const SAMPLES_FOR_P99 = 100;

export class Report {
  rows = [];

  /** `results` has each contender's samples, or its error. */
  add({ title, unit, results, targets }) {
    const contenders = mapValues(
      results,
      (result) => result instanceof Error ? { error: result.message } : summarize(result),
    );
    const medians = mapValues(contenders, ({ median }) => median);
    const row = { title, unit, contenders, targets: targets.map((one) => judge(one, medians)) };
    this.rows.push(row);
    console.log(formatRow(row));
  }

  /** Each contender that could not be measured in some row, or lost data there. */
  get failures() {
    return this.rows.flatMap(({ title, contenders }) =>
      Object.keys(contenders).filter((name) => contenders[name].error)
        .map((name) => ({ title, name }))
    );
  }

  summary() {
    const verdicts = this.rows.flatMap(({ title, targets }) =>
      targets.map((target) => ({ title, ...target }))
    );
    const having = (verdict) => verdicts.filter((one) => one.verdict === verdict);
    const counts = ["met", "missed", "not measured"].map((v) => `${having(v).length} ${v}`);
    return [
      `\nTargets: ${counts.join(", ")}`,
      ...having("missed").map((target) => `  ${target.title}: ${formatTarget(target)}`),
      ...this.failures.map(({ title, name }) => `FAILED: ${name} in ${title}`),
    ].join("\n");
  }
}

function summarize(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  const quantile = (share) => {
    const at = share * (sorted.length - 1);
    const below = sorted[Math.floor(at)];
    return below + (sorted[Math.ceil(at)] - below) * (at % 1);
  };
  const p99 = samples.length >= SAMPLES_FOR_P99 ? quantile(0.99) : undefined;
  return { median: quantile(0.5), p25: quantile(0.25), p75: quantile(0.75), p99, samples };
}

function judge({ text, most, least }, medians) {
  const value = medians.dure;
  const limit = (most ?? least)(medians);
  if (Number.isNaN(value + limit)) return { text, verdict: "not measured" };
  const isMet = most ? value <= limit : value >= limit;
  return { text, verdict: isMet ? "met" : "missed", value, limit };
}

function formatRow({ title, unit, contenders, targets }) {
  const lines = Object.entries(contenders).map(([name, { error, median, ...spread }]) => {
    if (error) return `${name.padEnd(11)}FAILED: ${error}`;
    const ratio = contenders.dure?.median / median;
    return [
      name.padEnd(11),
      figure(median).padStart(8),
      `  ${figure(spread.p25)}..${figure(spread.p75)}`.padEnd(20),
      `n=${spread.samples.length}`.padEnd(8),
      (spread.p99 === undefined ? "" : `p99 ${figure(spread.p99)}`).padEnd(11),
      name !== "dure" && Number.isFinite(ratio) ? `dure is ${figure(ratio)} x` : "",
    ].join("").trimEnd();
  });
  return [`\n${title} (${unit})`, ...lines, ...targets.map(formatTarget)].join("\n  ");
}

function formatTarget({ text, verdict, value, limit }) {
  const figures = value === undefined ? "" : ` (${figure(value)} against ${figure(limit)})`;
  return `target ${text}: ${verdict}${figures}`;
}

function figure(value) {
  return value >= 100 ? value.toFixed(0) : value.toPrecision(3);
}

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}
