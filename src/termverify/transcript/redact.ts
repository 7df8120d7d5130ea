/** The safe form of a transcript: its shape, sizes and times, with nothing typed, shown or named. */
import { serializeTranscript } from "./codec.ts";
import {
  type CapabilityResult,
  type Constraint,
  CONSTRAINTS,
  type Delivery,
  type Exit,
  isExtension,
  isObject,
  type Notice,
  type Observation,
  padIndex,
  type RunConfig,
  type Transcript,
  type TranscriptRecord,
  type Ui,
} from "./record.ts";

/**
 * A copy of `records` with a marker such as `<redacted:frame>` in place of everything that could
 * hold a secret. The copy is still a valid transcript, but it can no longer be replayed.
 *
 * @throws {InvalidTranscriptError} If `records` is not valid. A marker must not hide a fault.
 */
export function redactTranscript(records: Transcript): Transcript {
  serializeTranscript(records);
  return records.map((record) =>
    redactExtensions({ ...record, payload: redactPayload(record) }) as TranscriptRecord
  );
}

/** Whether {@link redactTranscript} made this transcript. */
export function isRedacted([first]: Transcript): boolean {
  return first.kind === "run.started" &&
    first.payload.config.filesystem.root_id === marker("sandbox-root");
}

function marker(reason: string): string {
  return `<redacted:${reason}>`;
}

/** All of one width, so that a list that has to be sorted still is. */
function orderedMarker(reason: string, index: number, count: number): string {
  return marker(`${reason}-${padIndex(index, padIndex(count - 1).length)}`);
}

function redactPayload({ kind, payload }: TranscriptRecord): object {
  switch (kind) {
    case "run.started": {
      const values = CONSTRAINTS.map((name) => [name, redactValue(name, payload.config[name])]);
      return { ...payload, config: { ...payload.config, ...Object.fromEntries(values) } };
    }
    case "capability.result":
      return redactResult(payload);
    case "input.key":
      // A marker is no chord.
      return { ...payload, keys: ["Escape"] };
    case "input.text":
      return { ...payload, text: marker("input-text") };
    case "input.clipboard_set":
      return { ...payload, text: marker("clipboard") };
    case "input.resize":
    case "input.mouse":
    case "input.clock_advanced":
    case "input.stop":
      return payload;
    case "observation":
      return redactObservation(payload);
    case "diagnostic":
    case "run.unsupported":
      return redactNotice(payload);
    case "run.finished":
      return { ...payload, exit: redactExit(payload.exit) };
    case "run.failed":
      return { ...payload, error: redactNotice(payload.error) };
  }
}

const CONSTRAINT_RULES: { [Name in Constraint]?: (value: RunConfig[Name]) => RunConfig[Name] } = {
  // No other zone can be applied, so a marker here would make the transcript invalid.
  timezone: () => "UTC",
  terminal: (terminal) => ({
    ...terminal,
    capabilities: terminal.capabilities.map((_, index, all) =>
      orderedMarker("terminal-capability", index, all.length)
    ),
  }),
  filesystem: (filesystem) => ({ ...filesystem, root_id: marker("sandbox-root") }),
  network: (network) =>
    network.mode === "deny" ? network : {
      ...network,
      allowed: network.allowed.map((endpoint, index, all) => ({
        ...endpoint,
        host: orderedMarker("network-host", index, all.length),
      })),
    },
};

function redactValue<Name extends Constraint>(name: Name, value: RunConfig[Name]): RunConfig[Name] {
  return CONSTRAINT_RULES[name]?.(value) ?? value;
}

function redactResult(result: CapabilityResult): CapabilityResult {
  if (result.status === "unsupported") return { ...result, reason: marker("diagnostic") };
  return {
    ...result,
    effective: redactValue(result.constraint, result.effective),
    delivery: result.delivery && redactDelivery(result.delivery),
  };
}

function redactDelivery(delivery: Delivery): Delivery {
  if (delivery.channel !== "spawn-env") return delivery;
  const variables = Object.keys(delivery.env).map((_, index, all) => [
    orderedMarker("delivery-env", index, all.length),
    marker("delivery"),
  ]);
  return { ...delivery, env: Object.fromEntries(variables), cwd: delivery.cwd && marker("path") };
}

function redactObservation(observation: Observation): Observation {
  const { events, ui, frame, process } = observation;
  return {
    ...observation,
    state: marker("state"),
    events: events.map((event, index) => ({
      ...event,
      type: marker(`event-type-${padIndex(index)}`),
      data: marker("event-data"),
    })),
    ui: redactUi(ui),
    frame: frame && { ...frame, lines: frame.lines.map(() => marker("frame")) },
    process: process?.state === "exited" ? { ...process, exit: redactExit(process.exit) } : process,
  };
}

function redactUi(ui: Ui): Ui {
  const regions = ui.regions.map((region, index) => ({
    ...region,
    id: marker(`region-${padIndex(index)}`),
    role: marker(`region-role-${padIndex(index)}`),
  }));
  return {
    ...ui,
    regions,
    focus: regions[ui.regions.findIndex(({ id }) => id === ui.focus)]?.id ?? null,
    mode: ui.mode === null ? null : marker("ui-mode"),
  };
}

function redactNotice(notice: Notice): Notice {
  return {
    ...notice,
    code: marker("diagnostic-code"),
    message: marker("diagnostic"),
    details: notice.details === undefined ? undefined : marker("diagnostic"),
  };
}

function redactExit(exit: Exit): Exit {
  return exit.kind === "signal" ? { ...exit, value: marker("signal") } : exit;
}

/** A deep copy in which extensions keep their number only: a name can tell as much as a value. */
function redactExtensions(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(redactExtensions);
  if (!isObject(value)) return value;
  let extensions = 0;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(
    members.map(([key, member]) =>
      isExtension(key)
        ? [`x-redacted-${padIndex(extensions++)}`, marker("extension")]
        : [key, redactExtensions(member)]
    ),
  );
}
