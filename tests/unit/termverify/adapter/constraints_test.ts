import { assertEquals, assertMatch } from "@std/assert";
import { runConfig } from "../../../../src/termverify/adapter/defaults.ts";
import { parseTranscript } from "../../../../src/termverify/transcript/codec.ts";
import { errorOf, memoryPorts, memoryRun, startedRun } from "../../../support/memory_adapter.ts";

/** Starts a run that must be refused before any spawn, and gives the refusal. */
async function refusalOf(changes, options) {
  const { adapter, binding } = memoryRun(undefined, options);
  await adapter.start({ config: runConfig(undefined, changes) });
  const [result, outcome] = parseTranscript(adapter.serialize()).slice(-2);
  assertEquals([outcome.kind, binding.apps], ["run.unsupported", []]);
  assertEquals(result.payload.reason, outcome.payload.message);
  const { constraint, code, details } = outcome.payload;
  return [constraint, code, details];
}

/** The cooperation ports, with the locale's receipt altered. */
function withLocale(alter) {
  const ports = memoryPorts();
  return { constraints: { ...ports, locale: (...request) => alter(ports.locale(...request)) } };
}

Deno.test("by default nothing is enforced, so a run stops at the seed", async () => {
  assertEquals(await refusalOf({}, { constraints: undefined }), [
    "seed",
    "constraint-not-enforced",
    undefined,
  ]);
});

Deno.test("the app gets exactly what the receipts say", async () => {
  const run = memoryRun();
  const clock = { mode: "manual", initial_ms: 5 };
  await run.adapter.start({ config: runConfig(undefined, { seed: "7", locale: "de-CH", clock }) });

  const results = run.adapter.records.slice(1, 8).map(({ payload }) => payload);
  assertEquals(run.app.launch.variables, {
    TERMVERIFY_SEED: "7",
    TERMVERIFY_CLOCK_INITIAL_MS: "5",
    TERMVERIFY_LOCALE: "de-CH",
    TZ: "UTC0",
    TERMVERIFY_TIMEZONE: "UTC",
    TERMVERIFY_FS_ROOT: "/project",
    TERMVERIFY_NETWORK: "deny",
  });
  assertEquals(
    Object.assign({}, ...results.map(({ delivery }) => delivery?.env)),
    run.app.launch.variables,
  );
  assertEquals([run.app.launch.directory, results[5].delivery.cwd], ["/project", "/project"]);
  assertEquals(results.map(({ tier }) => tier), Array(7).fill("delivered").with(4, "os"));
});

Deno.test("a working directory other than the root shows in the receipt", async () => {
  const run = await startedRun(undefined, { constraints: memoryPorts({ directory: "other" }) });

  assertEquals([run.app.launch.directory, run.adapter.records[6].payload.delivery.cwd], [
    "/other",
    "/other",
  ]);
});

Deno.test("the caller's variables reach the app but not the transcript", async () => {
  const run = await startedRun(undefined, { variables: { TOKEN: "secret" } });

  assertEquals(run.app.launch.variables.TOKEN, "secret");
  assertEquals(JSON.stringify(run.adapter.records).includes("secret"), false);
});

Deno.test("what cannot be delivered is unsupported", async () => {
  const root = (root_id) => ({ filesystem: { mode: "sandbox", root_id } });
  const missing = { constraints: memoryPorts({ roots: { gone: "missing" } }) };
  const cases = [
    ["timezone", { timezone: "Europe/Berlin" }],
    ["network", { network: { mode: "allow-list", allowed: [] } }],
    ["terminal", { terminal: { columns: 80, rows: 24, capabilities: ["sixel"] } }],
    ["terminal", {}, { hasTerminal: () => false }],
    ["filesystem", root("constructor"), {}, { root_id: "constructor" }],
    ["filesystem", root("gone"), missing, { root_id: "gone" }],
  ];

  for (const [constraint, changes, options, details] of cases) {
    assertEquals(await refusalOf(changes, options), [
      constraint,
      "constraint-unsupported",
      details,
    ]);
  }
});

Deno.test("a port that throws or gives an untrue receipt fails the start, recorded or not", async () => {
  const alterations = [
    () => JSON.parse("{"),
    (receipt) => ({ ...receipt, runId: "other" }),
    (receipt) => ({ ...receipt, constraint: "seed" }),
    (receipt) => ({ ...receipt, effective: "fr" }),
    (receipt) => ({ ...receipt, tier: "os", delivery: undefined }),
    (receipt) => ({ ...receipt, delivery: undefined }),
    (receipt) => ({ ...receipt, delivery: { ...receipt.delivery, cwd: "/second" } }),
    () => ({ code: "constraint-unsupported", message: 7 }),
  ];

  for (const alter of alterations) {
    for (const record of [true, false]) {
      const { adapter, binding } = memoryRun(undefined, { ...withLocale(alter), record });
      const { code, details } = await errorOf(adapter.start());
      assertEquals([code, details, binding.apps], [
        "adapter-start-failed",
        { constraint: "locale" },
        [],
      ]);
      if (record) assertEquals(parseTranscript(adapter.serialize()).length, 4);
    }
  }
});

Deno.test("a variable that is set twice, in any letter case, fails the start", async () => {
  const delivery = { channel: "spawn-env", env: { tz: "x" } };

  for (
    const options of [withLocale((receipt) => ({ ...receipt, delivery })), {
      variables: { Tz: "x" },
    }]
  ) {
    const { message, details } = await errorOf(memoryRun(undefined, options).adapter.start());
    assertEquals(details, { during: "spawn-overlay", invariant: "delivery-disjoint" });
    assertMatch(message, /TZ/);
  }
});
