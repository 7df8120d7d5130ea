// Lines and blocks are drawn as shapes: a font's own leave gaps wherever its cell differs from ours.

/** A cell's size in pixels. Both are odd, so that a line one pixel thick can run down the middle. */
export const CELL_WIDTH = 9;
export const CELL_HEIGHT = 19;

const MIDDLE_X = CELL_WIDTH / 2;
const MIDDLE_Y = CELL_HEIGHT / 2;

/** Path data, by how it is to be painted. */
export interface Glyph {
  /** Filled in the foreground colour. */
  readonly fill?: string;
  /** How much of the foreground colour `fill` gets, when not all. */
  readonly opacity?: number;
  /** Then filled in the background colour. */
  readonly gap?: string;
  /** Traced with a thin line. */
  readonly stroke?: string;
}

/** For U+2500 to U+257F, the arms that go up, right, down and left: 1 light, 2 heavy, 3 double. */
const ARMS = "0101 0202 1010 2020 0101 0202 1010 2020 0101 0202 1010 2020 0110 0210 0120 0220 " +
  "0011 0012 0021 0022 1100 1200 2100 2200 1001 1002 2001 2002 1110 1210 2110 1120 " +
  "2120 2210 1220 2220 1011 1012 2011 1021 2021 2012 1022 2022 0111 0112 0211 0212 " +
  "0121 0122 0221 0222 1101 1102 1201 1202 2101 2102 2201 2202 1111 1112 1211 1212 " +
  "2111 1121 2121 2112 2211 1122 1221 2212 1222 2122 2221 2222 0101 0202 1010 2020 " +
  "0303 3030 0310 0130 0330 0013 0031 0033 1300 3100 3300 1003 3001 3003 1310 3130 " +
  "3330 1013 3031 3033 0313 0131 0333 1303 3101 3303 1313 3131 3333 0110 0011 1001 " +
  "1100 0000 0000 0000 0001 1000 0100 0010 0002 2000 0200 0020 0201 1020 0102 2010 ";

/** For U+2596 to U+259F, the quarters that are filled: 1 and 2 above, 4 and 8 below. */
const QUARTERS = [4, 8, 1, 13, 9, 7, 11, 2, 6, 14];

/** The shape of a box-drawing, block or Powerline character in the cell at `x`, `y`. */
export function glyphOf(text: string, x: number, y: number): Glyph | undefined {
  const code = text.length === 1 ? text.charCodeAt(0) : 0;
  if (code >= 0x2500 && code < 0x2580) return lineGlyph(text, x, y);
  if (code >= 0x2580 && code < 0x25a0) return blockGlyph(code, x, y);
  if (code !== 0xe0b0 && code !== 0xe0b2) return undefined;
  const [base, tip] = code === 0xe0b0 ? [x, x + CELL_WIDTH] : [x + CELL_WIDTH, x];
  return { fill: `M${base} ${y}L${tip} ${y + MIDDLE_Y}L${base} ${y + CELL_HEIGHT}z` };
}

/** Path data for a rectangle. */
export function rectangle(x: number, y: number, width: number, height: number): string {
  return `M${x} ${y}h${width}v${height}h${-width}z`;
}

function lineGlyph(text: string, x: number, y: number): Glyph {
  const rising = `M${x} ${y + CELL_HEIGHT}l${CELL_WIDTH} ${-CELL_HEIGHT}`;
  const falling = `M${x} ${y}l${CELL_WIDTH} ${CELL_HEIGHT}`;
  if ("╱╲╳".includes(text)) {
    return { stroke: (text === "╲" ? "" : rising) + (text === "╱" ? "" : falling) };
  }

  const at = (text.charCodeAt(0) - 0x2500) * 5;
  const arms = Array.from(ARMS.slice(at, at + 4), Number);
  const [up, right] = arms;
  if ("╭╮╯╰".includes(text)) {
    const [middleX, middleY] = [x + MIDDLE_X, y + MIDDLE_Y];
    const bend = `V${middleY + (up ? -MIDDLE_X : MIDDLE_X)}Q${middleX} ${middleY}`;
    return {
      stroke: `M${middleX} ${up ? y : y + CELL_HEIGHT}${bend} ${
        right ? x + CELL_WIDTH : x
      } ${middleY}`,
    };
  }

  const dashes = ["╌╍╎╏", "┄┅┆┇", "┈┉┊┋"].findIndex((set) => set.includes(text)) + 2;
  if (dashes > 1) return { fill: dashed(dashes, up, right, x, y) };

  let fill = "";
  let gap = "";
  for (const [side, weight] of arms.entries()) {
    // An arm runs on to the far edge of those that it meets, which squares off the corner.
    const crossing = Math.max(arms[(side + 1) % 4], arms[(side + 3) % 4]);
    if (weight > 0) fill += arm(side, thicknessOf(weight), thicknessOf(crossing) / 2, x, y);
    if (weight === 3) gap += arm(side, 1, crossing === 1 && !arms[side ^ 2] ? -0.5 : 0.5, x, y);
  }
  return { fill, gap };
}

function thicknessOf(weight: number): number {
  return weight > 1 ? 3 : 1;
}

/** A bar from one side of the cell to `reach` past its middle. */
function arm(side: number, thickness: number, reach: number, x: number, y: number): string {
  return side % 2 === 0
    ? rectangle(
      x + MIDDLE_X - thickness / 2,
      side === 0 ? y : y + MIDDLE_Y - reach,
      thickness,
      MIDDLE_Y + reach,
    )
    : rectangle(
      side === 3 ? x : x + MIDDLE_X - reach,
      y + MIDDLE_Y - thickness / 2,
      MIDDLE_X + reach,
      thickness,
    );
}

function dashed(count: number, up: number, right: number, x: number, y: number): string {
  const thickness = thicknessOf(up || right);
  const step = Math.floor((up ? CELL_HEIGHT : CELL_WIDTH) / count);
  return Array.from(
    { length: count },
    (_, i) =>
      up
        ? rectangle(x + MIDDLE_X - thickness / 2, y + i * step, thickness, step - 2)
        : rectangle(x + i * step, y + MIDDLE_Y - thickness / 2, step - 1, thickness),
  ).join("");
}

function blockGlyph(code: number, x: number, y: number): Glyph {
  /** A part of the cell, with its edges given in eighths. */
  const part = (left: number, top: number, right: number, bottom: number): string => {
    const [x0, x1] = [left, right].map((eighths) => Math.round(eighths * CELL_WIDTH / 8));
    const [y0, y1] = [top, bottom].map((eighths) => Math.round(eighths * CELL_HEIGHT / 8));
    return rectangle(x + x0, y + y0, x1 - x0, y1 - y0);
  };
  if (code === 0x2580) return { fill: part(0, 0, 8, 4) };
  if (code <= 0x2588) return { fill: part(0, 0x2588 - code, 8, 8) };
  if (code <= 0x258f) return { fill: part(0, 0, 0x2590 - code, 8) };
  if (code === 0x2590) return { fill: part(4, 0, 8, 8) };
  if (code <= 0x2593) return { fill: part(0, 0, 8, 8), opacity: (code - 0x2590) / 4 };
  if (code === 0x2594) return { fill: part(0, 0, 8, 1) };
  if (code === 0x2595) return { fill: part(7, 0, 8, 8) };
  const quarters = [part(0, 0, 4, 4), part(4, 0, 8, 4), part(0, 4, 4, 8), part(4, 4, 8, 8)];
  return { fill: quarters.filter((_, bit) => QUARTERS[code - 0x2596] & (1 << bit)).join("") };
}
