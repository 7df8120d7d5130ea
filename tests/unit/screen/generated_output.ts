import * as fc from "fast-check";

const { constantFrom: oneOf, integer, tuple } = fc;
export const count = fc.oneof(fc.constant(""), integer({ min: 0, max: 12 }));
const byte = integer({ min: 0, max: 255 });
export const joined = (...parts) =>
  tuple(...parts.map((part) => typeof part === "string" ? fc.constant(part) : part))
    .map((values) => values.join(""));

const CLUSTERS = ["e\u0301", "⚠\ufe0f", "👨\u200d👩", "🇸🇪", "a\x1b[m\u0301"];

const text = fc.oneof(
  fc.string({ unit: oneOf(..."abqx_ #"), minLength: 1, maxLength: 24 }),
  fc.string({ unit: oneOf(..."a é─…漢字😀𝒜", ...CLUSTERS), minLength: 1, maxLength: 8 }),
);

const control = oneOf("\r\n", "\r\n", "\n", "\r", "\b", "\t", "\x07", "\x0e", "\x0f", "\x18");

const pen = joined(
  "\x1b[",
  fc.oneof(
    oneOf("", 0, 1, 2, 3, 4, 5, 7, 8, 9, 21, 22, 24, 27, 31, 39, 42, 49, 53, 59, 95, 104, "4:3"),
    joined(oneOf(38, 48, 58), ";5;", byte),
    joined(oneOf(38, 48, 58), ";2;", byte, ";", byte, ";", byte),
  ),
  "m",
);

const editing = fc.oneof(
  joined("\x1b[", count, oneOf(..."@ABCDEFGILMPSTXZ`abde")),
  joined("\x1b[", count, ";", count, oneOf(..."HHr")),
  joined("\x1b[", oneOf("", "?"), oneOf("", 1, 2), oneOf(..."JK")),
  oneOf(..."78DEHM").map((final) => `\x1b${final}`),
  oneOf("\x1b[s", "\x1b[u", "\x1b[g", "\x1b[3g", "\x1b[3J", '\x1b[1"q', '\x1b[0"q', "\x1b#8"),
);

const edges = joined(count, ";", count, ";", count, ";", count);

const area = fc.oneof(
  joined("\x1b[?69h\x1b[", count, ";", count, "s"),
  joined("\x1b[", edges, oneOf("$z", "${", ";43;4$r", ";1;4$t")),
  joined("\x1b[42;", edges, "$x"),
  joined("\x1b[", edges, ";1;", count, ";", count, "$v"),
  joined("\x1b[", count, oneOf("'}", "'~")),
  oneOf("\x1b6", "\x1b9", "\x1b[2*x"),
);

/** Every mode that a test should ask about. */
export const MODES = [
  ...[4, 20],
  ...[1, 5, 6, 7, 9, 12, 25, 45, 47, 66, 69, 117, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016]
    .concat(1047, 1048, 1049, 2004, 2026, 2031, 9001).map((mode) => `?${mode}`),
];

const setting = fc.oneof(
  joined("\x1b[", oneOf(...MODES), oneOf(..."hhl")),
  joined("\x1b[", oneOf("?1049", "?6", "?7", "4"), oneOf(..."hl")),
  joined("\x1b", oneOf(..."()*+"), oneOf(..."0AB")),
  joined("\x1b[", oneOf(..."<=>"), count, "u"),
  joined("\x1b[", integer({ min: 0, max: 6 }), " q"),
  oneOf("\x1b=", "\x1b>", "\x1bn", "\x1bo", "\x1b[>4;2m", "\x1b[>4m", "\x1b[22;0t", "\x1b[23;0t"),
  oneOf("\x1b[!p", "\x1b[!p", "\x1bc"),
);

const string = fc.oneof(
  joined(
    "\x1b]",
    oneOf(
      ...["0;one", "2;två 漢", "2;", "8;;https://a.test/", "8;id=1;https://b.test/;x", "8;;"],
      ...["4;1;#102030", "4;1;red;2;rgb:1/2/3", "104", "104;1", "10;#fff;#000", "110", "111"],
      ...["11;?", "52;c;aGk=", "133;A", "133;B", "133;D;1", "22;>wait", "22;text"],
      ...["7;file:///C:/x", "9;9;C:\\y", "9;4;1;40", "7501;state=blocked", "21;cursor=red"],
    ),
    oneOf("\x07", "\x1b\\"),
  ),
  oneOf(
    "\x1bP$qm\x1b\\",
    "\x1bPq#0~~-~-~\x1b\\",
    "\x1b_Gi=1\x1b\\",
    "\x1b[c",
    "\x1b[6n",
    "\x1b[?u",
  ),
  oneOf("\x1b[1\n;2H", "\x1b[3", "\x1b]2;cut"),
);

/** Output that mixes text with every kind of sequence that the model knows. */
export const output = fc.array(
  fc.oneof(
    { arbitrary: text, weight: 5 },
    { arbitrary: control, weight: 3 },
    { arbitrary: pen, weight: 3 },
    { arbitrary: editing, weight: 5 },
    { arbitrary: area, weight: 1 },
    { arbitrary: setting, weight: 4 },
    { arbitrary: string, weight: 1 },
  ),
  { maxLength: 60, size: "max" },
).map((pieces) => pieces.join(""));

/** The sizes of successive pieces, used in a cycle. */
export const chunking = fc.array(integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 5 });

export function* chunks(whole, sizes) {
  for (let at = 0, i = 0; at < whole.length; i++) {
    yield whole.slice(at, at += sizes[i % sizes.length]);
  }
}

/** A quick, fixed set of cases. `deno test FILE -- 50000 7` runs 50,000 from the seed 7. */
export const RUNS = { numRuns: Number(Deno.args[0] ?? 400), seed: Number(Deno.args[1] ?? 1) };
