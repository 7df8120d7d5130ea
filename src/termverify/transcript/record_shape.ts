/** What one record must look like, whatever comes before or after it. */
import { isChord } from "../../keys/chord.ts";
import { isLanguageTag } from "./language_tag.ts";
import { sharedPrefixLength } from "./line.ts";
import {
  type CapabilityResult,
  CONSTRAINTS,
  type Endpoint,
  isObject,
  type Kind,
  PROTOCOL,
  SUBJECT_FORMAT,
  type TextFrame,
  type Ui,
} from "./record.ts";
import {
  anything,
  array,
  integer,
  is,
  nullable,
  object,
  oneOf,
  refine,
  type Shape,
  text,
  variants,
} from "./shape.ts";

const MAX_SEED = 2n ** 64n - 1n;

/** Whether `value` can be a run id, a record id or a member of a subject. */
function isIdentifier(value: string): boolean {
  return /^[a-z0-9._-]+$/.test(value);
}

export function isSeed(value: string): boolean {
  return /^(0|[1-9]\d{0,19})$/.test(value) && BigInt(value) <= MAX_SEED;
}

export function isLocale(value: string): boolean {
  return value === "C" || isLanguageTag(value);
}

const string = text("a string", () => true);
const filled = text("a string that is not empty", (value) => value !== "");
const identifier = text("made of a-z, 0-9, dot, underscore and hyphen", isIdentifier);
const natural = integer("an integer, 0 or more", (value) => value >= 0);
const positive = integer("an integer, 1 or more", (value) => value >= 1);
const constraint = oneOf(...CONSTRAINTS);

const timed = { at_ms: natural };
const position = { column: natural, row: natural };
const size = { columns: positive, rows: positive };
const notice = { code: filled, message: string };
const details = { details: anything };

function ascending<T>(item: Shape, compare: (a: T, b: T) => number): Shape {
  return refine<T[]>(
    array(item),
    (items) =>
      items.some((each, index) => index > 0 && compare(items[index - 1], each) >= 0) &&
      " must be sorted and hold nothing twice",
  );
}

/** `<` compares UTF-16 units, which puts U+10000 before U+FFFF. */
function byCodePoint(a: string, b: string): number {
  const index = sharedPrefixLength(a, b);
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

const config = object({
  seed: text(`a decimal string from "0" to "${MAX_SEED}", with no leading zero`, isSeed),
  clock: object({ mode: oneOf("manual"), initial_ms: natural }),
  locale: text('"C" or a language tag such as "en-US"', isLocale),
  timezone: filled,
  terminal: object({ ...size, capabilities: ascending(filled, byCodePoint) }),
  filesystem: object({ mode: oneOf("sandbox"), root_id: filled }),
  network: variants("mode", {
    "deny": [{}],
    "allow-list": [{
      allowed: ascending<Endpoint>(
        object({ host: filled, port: integer("from 1 to 65535", (n) => n >= 1 && n <= 65535) }),
        (a, b) => byCodePoint(a.host, b.host) || a.port - b.port,
      ),
    }],
  }),
});

const versioned = object({ id: identifier, version: identifier });
const subject = object({
  format: oneOf(SUBJECT_FORMAT),
  application: object({ id: identifier, version: identifier, build: identifier }),
  fixture: versioned,
  adapter: versioned,
  normalizer: versioned,
  state_schema: versioned,
}, { platform: object({ os: identifier, architecture: identifier }) });

const deliverable = text("a string that is not empty and has no NUL", (v) => /^[^\0]+$/.test(v));
const environment = is(
  "an object of one or more variables, none empty, with no NUL, and no = in a name",
  (value) =>
    isObject(value) && Object.keys(value).length > 0 &&
    Object.entries(value).every(([name, each]) => /^[^\0=]+$/.test(name) && !deliverable(each)),
);

const capabilityResult = refine<CapabilityResult>(
  variants("status", {
    applied: [{ constraint, effective: anything, tier: oneOf("os", "constructive", "delivered") }, {
      delivery: variants("channel", {
        "hello-config": [{}],
        "wire-message": [{}],
        "spawn-env": [{ env: environment }, { cwd: deliverable }],
      }),
    }],
    unsupported: [{ constraint, reason: string }],
  }),
  (result) => {
    if (result.status !== "applied") return false;
    const { constraint, effective, tier, delivery } = result;
    if (constraint === "timezone" && effective !== "UTC") return '.effective must be "UTC"';
    if ((tier === "delivered") !== (delivery !== undefined)) {
      return '.delivery must be present exactly when the tier is "delivered"';
    }
    return delivery?.channel === "spawn-env" &&
      (constraint === "filesystem") !== (delivery.cwd !== undefined) &&
      '.delivery.cwd must be present exactly when the constraint is "filesystem"';
  },
);

const exit = variants("kind", {
  code: [{ value: integer("an integer", () => true) }],
  signal: [{ value: filled }],
});

const ui = refine<Ui>(
  object({
    regions: array(
      object({ id: filled, role: filled, bounds: object({ ...position, ...size }) }),
    ),
    focus: nullable(string),
    mode: nullable(string),
    cursor: object({ ...position, visible: is("true or false", (v) => typeof v === "boolean") }),
  }),
  ({ regions, focus }) => {
    const ids = new Set(regions.map(({ id }) => id));
    if (ids.size < regions.length) return ".regions must each have an id of their own";
    return focus !== null && !ids.has(focus) && ".focus must be null or the id of a region";
  },
);

const frame = refine<TextFrame>(
  object({ ...size, lines: array(string) }),
  ({ rows, lines }) => lines.length !== rows && ".lines must have one item for each row",
);

const pointer = { ...timed, ...position };
const click = { ...pointer, button: oneOf("left", "middle", "right") };

const PAYLOADS: Record<Kind, Shape> = {
  "run.started": object({ config, subject }),
  "capability.result": capabilityResult,
  "input.key": object({ ...timed, keys: is('a chord such as ["Control","c"]', isChord) }),
  "input.text": object({ ...timed, text: string }),
  "input.clipboard_set": object({ ...timed, text: string }),
  "input.resize": object({ ...timed, ...size }),
  "input.mouse": variants("action", {
    press: [click],
    release: [click],
    scroll: [{ ...pointer, delta: integer("an integer other than 0", (delta) => delta !== 0) }],
    move: [pointer],
  }),
  "input.clock_advanced": object({ ...timed, delta_ms: positive }),
  "input.stop": object(timed),
  "diagnostic": object({ ...timed, ...notice }, details),
  "observation": object(
    { ...timed, state: anything, events: array(object({ type: filled, data: anything })), ui },
    { frame, process: variants("state", { running: [{}], exited: [{ exit }] }) },
  ),
  "run.finished": object({ exit }),
  "run.failed": object({ error: object(notice, details) }),
  "run.unsupported": object({ constraint, ...notice }, details),
};

const record = refine<{ kind: Kind; payload: unknown }>(
  object({
    protocol: oneOf(PROTOCOL),
    run_id: identifier,
    seq: natural,
    id: identifier,
    kind: text(`a kind that ${PROTOCOL} defines`, (kind) => Object.hasOwn(PAYLOADS, kind)),
    payload: anything,
  }),
  ({ kind, payload }) => {
    const fault = PAYLOADS[kind](payload);
    return fault !== undefined && `.payload${fault}`;
  },
);

/** The first rule that `value` breaks as a record, or nothing if it is one. */
export function faultInRecord(value: unknown): string | undefined {
  return record(value)?.replace(/^\./, "").replace(/^ /, "a record ");
}
