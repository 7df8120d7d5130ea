import * as fc from "fast-check";
import { count, joined } from "./generated_output.ts";

const { constantFrom: oneOf, integer } = fc;

const CLUSTERS = [
  ...[
    "é",
    "─",
    "漢",
    "한",
    "🥲",
    "🫩",
    "𝒜",
    "é\u0323",
    "⚠\ufe0f",
    "⚠",
    "👍🏽",
    "👨\u200d👩\u200d👧",
    "🇸🇪",
  ],
  ...["©\ufe0f\u20e3", "क्षि", "ก\u0e33", "é\u200b", "\xad"],
];

const text = fc.oneof(
  fc.string({ unit: oneOf(..."abcdefg é─"), minLength: 1, maxLength: 24 }),
  joined("x\x1b[", count, "b"),
  // Away from the last column: the host cuts a cluster there that starts with ASCII, and leaves
  // stale text in the gap before a wide character when it scrolls a region.
  joined("\x1b[", oneOf(1, 2), "G", oneOf("漢", "🥲")),
  oneOf("\x1b[Ge\u0301", "\x1b[G1\ufe0f\u20e3"),
);

const clusters = fc.string({ unit: oneOf("a", " ", ...CLUSTERS), minLength: 1, maxLength: 12 });

const rowEditing = fc.oneof(
  joined("\x1b[", count, oneOf(..."@ABCDGPX")),
  joined("\x1b[", oneOf("", 1, 2), oneOf(..."JK")),
);

const side = fc.tuple(integer({ min: 1, max: 8 }), integer({ min: 0, max: 8 }));
const edges = fc.tuple(side, side).map(([[top, height], [left, width]]) =>
  [top, left, top + height, left + width].join(";")
);

/** Ends a pending wrap, which the host keeps when margins move and loses in a resize. */
const SETTLE = "\x1b[a";

const editing = fc.oneof(
  joined("\x1b[", count, oneOf(..."@ABCDEFGILMPSTXZ`ade", "'}", "'~")),
  joined("\x1b[", count, ";", count, "H"),
  joined("\x1b[", oneOf("", "?"), oneOf("", 1, 2), oneOf(..."JK")),
  oneOf(..."69DEHM").map((final) => `\x1b${final}`),
  oneOf("\x1b[g", "\x1b[3g", "\x1b[3J", '\x1b[1"q', '\x1b[0"q'),
);

export const rectangle = fc.oneof(
  joined("\x1b[", edges, oneOf("$z", "${")),
  joined("\x1b[", oneOf(42, 233, 9472), ";", edges, "$x"),
  joined("\x1b[", edges, ";1;", count, ";", count, ";1$v"),
);

export const margins = fc.oneof(
  joined("\x1b[", count, ";", count, "r"),
  joined(SETTLE, "\x1b[?69h\x1b[", count, ";", count, "s"),
  joined(SETTLE, "\x1b[?69", oneOf(..."hl")),
);

// From inside the scroll region: above it, the host's cursor depends on the image's width.
export const image = joined(
  "\x1b[9B",
  oneOf("", "\x1b[A", "\x1b[3A"),
  "\x1bP",
  oneOf("", 2, 9),
  "q",
  oneOf("", '"1;1;10;120', '"3;1'),
  integer({ min: 0, max: 24 }).map((bands) => `${"#0~~-".repeat(bands)}~`),
  "\x1b\\",
);

const setting = fc.oneof(
  joined("\x1b[", oneOf("4", "?6", "?7", "?80", "?117"), oneOf(..."hl")),
  oneOf("\x1b(0", "\x1b(B", `${SETTLE}\x1b[!p`, "\x1b#8", "\x9d"),
);

export const restyling = fc.oneof(
  // Whole rows, since the host can restyle half of a wide character.
  joined("\x1b[", oneOf(1, 2), ";;", oneOf(2, 4), ";", oneOf(";43$r", ";0$r", ";1;4$t")),
  oneOf("\x1b[2*x", "\x1b[1*x", "\x1b[m", "\x1b[41m", "\x1b[44m"),
);

// Unlike terminals, the host starts the alternate screen with only the colours of the pen.
const saving = oneOf("\x1b7", "\x1b8", '\x1b[m\x1b[0"q\x1b[?1049h', "\x1b[?1049l");

function outputOf(...others) {
  const piece = fc.oneof(
    { arbitrary: text, weight: 8 },
    { arbitrary: oneOf("\r\n", "\r\n", "\n", "\r", "\b", "\t"), weight: 4 },
    ...others.map((arbitrary) => ({ arbitrary, weight: arbitrary === editing ? 5 : 2 })),
  );
  return fc.array(piece, { maxLength: 30, size: "max" }).map((pieces) => pieces.join(""));
}

/** Output of every kind on which the model follows the console host. */
export const hostOutput = fc.oneof(
  {
    arbitrary: outputOf(editing, margins, rectangle, restyling, setting, saving, image),
    weight: 3,
  },
  outputOf(clusters, clusters, clusters, rowEditing, restyling, setting),
  outputOf(oneOf("\x1b#6", "\x1b#3", "\x1b#5", "\x1b[A", "\x1b[K", "\x1b[9C", "\x1b[2P")),
);

/** The same for a screen that is resized before and after. Margins last through one resize. */
export const resizedOutput = joined(
  oneOf("", "\n\n\n"),
  "\x1b[?69l\x1b7\x1b[r\x1b8",
  fc.oneof(outputOf(editing, margins, rectangle, image), outputOf(clusters, clusters)),
  SETTLE,
);
