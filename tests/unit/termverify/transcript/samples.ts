/** Transcripts for tests, built from entries so that each test shows only what it is about. */
import {
  CONSTRAINTS,
  padIndex,
  PROTOCOL,
  SUBJECT_FORMAT,
} from "../../../../src/termverify/transcript/record.ts";

export const config = {
  seed: "7",
  clock: { mode: "manual", initial_ms: 0 },
  locale: "C",
  timezone: "UTC",
  terminal: { columns: 8, rows: 2, capabilities: [] },
  filesystem: { mode: "sandbox", root_id: "root" },
  network: { mode: "deny" },
};

const versioned = { id: "demo", version: "1" };
export const subject = {
  format: SUBJECT_FORMAT,
  application: { ...versioned, build: "b" },
  fixture: versioned,
  adapter: versioned,
  normalizer: versioned,
  state_schema: versioned,
};

export const entry = (kind, payload) => ({ kind, payload });
export const input = (kind, members = {}) => entry(`input.${kind}`, { at_ms: 0, ...members });
export const exit = { kind: "code", value: 0 };
export const finished = entry("run.finished", { exit });
export const failed = entry("run.failed", { error: { code: "broke", message: "It broke" } });
export const diagnostic = entry("diagnostic", { at_ms: 0, code: "note", message: "A note" });

export function observation(members = {}) {
  return entry("observation", {
    at_ms: 0,
    state: null,
    events: [],
    ui: { regions: [], focus: null, mode: null, cursor: { column: 0, row: 0, visible: true } },
    ...members,
  });
}

export function showing(lines, members = {}) {
  return observation({ frame: { columns: 8, rows: lines.length, lines }, ...members });
}

/** `run.started` and seven applied results. */
export function opening(changes = {}) {
  const asked = { ...config, ...changes };
  return [
    entry("run.started", { config: asked, subject }),
    ...CONSTRAINTS.map((constraint) =>
      entry("capability.result", {
        constraint,
        status: "applied",
        effective: asked[constraint],
        tier: "constructive",
      })
    ),
  ];
}

/** Records that share nothing with each other or with `entries`, so a test may alter them. */
export function numbered(entries, runId = "run") {
  return entries.map((each, seq) => ({
    protocol: PROTOCOL,
    run_id: runId,
    seq,
    id: `record-${padIndex(seq)}`,
    ...structuredClone(each),
  }));
}

/** A whole run. The body starts on line 9. */
export function run(...body) {
  return numbered([...opening(), ...body, finished]);
}

/** A run with every member that can hold a user's data, each marked by the word "secret". */
export function fullRun() {
  const entries = opening({
    terminal: { columns: 8, rows: 2, capabilities: ["secret-a", "secret-b"], "x-secret": 1 },
    filesystem: { mode: "sandbox", root_id: "secret" },
    network: { mode: "allow-list", allowed: [{ host: "secret.test", port: 443 }] },
  });
  Object.assign(entries[1].payload, { tier: "delivered", delivery: { channel: "wire-message" } });
  Object.assign(entries[6].payload, {
    tier: "delivered",
    delivery: { channel: "spawn-env", env: { secret: "secret", "x-secret": "1" }, cwd: "/secret" },
  });
  const bounds = { column: 0, row: 0, columns: 1, rows: 1 };
  const killed = { kind: "signal", value: "secret" };
  return numbered([
    ...entries,
    entry("diagnostic", { at_ms: 0, code: "secret", message: "secret", details: null }),
    showing(["secret", ""], {
      state: { secret: [1.5] },
      events: [{ type: "secret", data: "secret", "x-secret": "secret" }],
      ui: {
        regions: ["secret-1", "secret-2"].map((id) => ({ id, role: "secret", bounds })),
        focus: "secret-2",
        mode: "secret",
        cursor: { column: 3, row: 1, visible: false },
      },
      process: { state: "running" },
    }),
    ...[
      input("text", { text: "secret" }),
      input("clipboard_set", { text: "secret" }),
      input("key", { keys: ["Control", "s"] }),
      { ...input("resize", { columns: 9, rows: 3 }), "x-secret-b": 1, "x-secret-a": 2 },
      input("mouse", { column: 1, row: 1, action: "press", button: "left" }),
      input("mouse", { column: 1, row: 1, action: "scroll", delta: -1 }),
    ].flatMap((each) => [each, observation()]),
    input("clock_advanced", { at_ms: 5, delta_ms: 5 }),
    observation({ at_ms: 5 }),
    input("stop", { at_ms: 5 }),
    observation({ at_ms: 5, process: { state: "exited", exit: killed } }),
    entry("run.finished", { exit: killed }),
  ]);
}

export function refusedRun() {
  const [started] = opening({ timezone: "Europe/Secret" });
  return numbered([
    started,
    entry("capability.result", { constraint: "seed", status: "unsupported", reason: "secret" }),
    entry("run.unsupported", { constraint: "seed", code: "secret", message: "secret" }),
  ]);
}
