import type { Cell, Cursor, Frame } from "../frame.ts";
import { DEFAULT_BACKGROUND, DEFAULT_FOREGROUND } from "../palette.ts";
import { CELL_HEIGHT, CELL_WIDTH, type Glyph, glyphOf, rectangle } from "./glyphs.ts";
import { escapeMarkup } from "./markup.ts";
import { allRows, type Colors, colorsOf, cssColor, type Run, styledRuns } from "./runs.ts";

/** Most monospace fonts are 0.6 em wide, which at this size fills a cell. */
const FONT_SIZE = 15;
const FONTS = "'Cascadia Mono',Consolas,'DejaVu Sans Mono',Menlo,monospace";
const BASELINE = 14;
const MARGIN = 8;
const OUTLINE_COLOR = "#ff4d6d";

/** Neighbouring cells of one row. */
export interface RowStretch {
  readonly row: number;
  readonly column: number;
  width: number;
}

/**
 * The frame as an SVG image that refers to nothing outside itself and needs no style sheet, so it
 * can also be set inline in HTML. Every cell is on its column whatever fonts the viewer has.
 *
 * @param outlined Stretches of cells to draw a box around.
 */
export function renderSvg(frame: Frame, outlined: readonly RowStretch[] = []): string {
  const screen = { ...frame, size: { ...frame.size, rows: frame.rows.length } };
  return [...svgParts(screen, () => allRows(frame), outlined)].join("");
}

/**
 * The same a row at a time. Many parts are empty.
 *
 * @param readRows Gives the rows, of which the screen's are the last. It is called three times.
 */
export function* svgParts(
  { size, cursor, title }: Pick<Frame, "size" | "cursor" | "title">,
  readRows: () => Iterable<readonly Cell[]>,
  outlined: readonly RowStretch[] = [],
): Generator<string> {
  let rows = 0;
  for (const _ of readRows()) {
    rows++;
    yield "";
  }
  const cursorRow = cursor.visible ? rows - size.rows + cursor.row : -1;
  const width = size.columns * CELL_WIDTH + 2 * MARGIN;
  const height = rows * CELL_HEIGHT + 2 * MARGIN;
  const line = (markup: string) => markup && `${markup}\n`;

  yield `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" ` +
    `viewBox="0 0 ${width} ${height}" font-family="${FONTS}" font-size="${FONT_SIZE}" ` +
    `style="font-variant-ligatures:none">\n`;
  yield line(title && `<title>${escapeMarkup(title)}</title>`);
  yield `<rect width="${width}" height="${height}" fill="${DEFAULT_BACKGROUND}"/>\n`;
  yield `<g transform="translate(${MARGIN} ${MARGIN})" fill="${DEFAULT_FOREGROUND}">\n`;
  // Backgrounds all go first, or each would clip a tall or slanted glyph next to it.
  for (const layer of [background, foreground]) {
    let index = 0;
    for (const row of readRows()) {
      const cells = index === cursorRow && cursor.shape === "block" ? underBlock(row, cursor) : row;
      const y = index++ * CELL_HEIGHT;
      yield line(styledRuns(cells).map((run) => layer(run, y)).join(""));
    }
  }
  yield line(cursor.visible ? thinCursor(cursor, cursorRow * CELL_HEIGHT) : "");
  yield line(outlines(outlined));
  yield "</g>\n</svg>\n";
}

function outlines(stretches: readonly RowStretch[]): string {
  const boxes = stretches.map(({ row, column, width }) =>
    rectangle(column * CELL_WIDTH, row * CELL_HEIGHT, width * CELL_WIDTH, CELL_HEIGHT)
  );
  return traced(boxes.join(""), OUTLINE_COLOR, ' stroke-width="2" class="outline"');
}

/** The row with the cell under the cursor in reverse video. */
function underBlock(row: readonly Cell[], { column }: Cursor): Cell[] {
  const cells = [...row];
  let end = 0;
  for (let index = 0;; index++) {
    const cell = cells[index] ??= { text: " ", width: 1 };
    if ((end += cell.width) <= column) continue;
    cells[index] = { ...cell, inverse: cell.inverse ? undefined : true };
    return cells;
  }
}

function thinCursor({ column, shape }: Cursor, y: number): string {
  const x = column * CELL_WIDTH;
  if (shape === "bar") return filled(rectangle(x, y, 2, CELL_HEIGHT), DEFAULT_FOREGROUND);
  if (shape === "block") return "";
  return filled(rectangle(x, y + CELL_HEIGHT - 2, CELL_WIDTH, 2), DEFAULT_FOREGROUND);
}

function background({ style, column, width }: Run, y: number): string {
  const { bg } = colorsOf(style);
  if (bg === DEFAULT_BACKGROUND) return "";
  return filled(rectangle(column * CELL_WIDTH, y, width * CELL_WIDTH, CELL_HEIGHT), bg);
}

function foreground(run: Run, y: number): string {
  const { style } = run;
  if (style.invisible) return "";
  const colors = colorsOf(style);
  const look = (colors.fg === DEFAULT_FOREGROUND ? "" : ` fill="${colors.fg}"`) +
    (style.bold ? ' font-weight="bold"' : "") + (style.italic ? ' font-style="italic"' : "");
  const text = (content: string, x: number, placing: string): string =>
    `<text x="${x}" y="${y + BASELINE}" ${placing}${look}>${escapeMarkup(content)}</text>`;

  let markup = "";
  const glyphs: Glyph[] = [];
  for (const { content, column, width, ascii } of stretchesOf(run)) {
    const x = column * CELL_WIDTH;
    const glyph = glyphOf(content, x, y);
    if (glyph) glyphs.push(glyph);
    else if (ascii) markup += text(content, x, `textLength="${width * CELL_WIDTH}"`);
    else markup += text(content, x + width * CELL_WIDTH / 2, 'text-anchor="middle"');
  }
  return markup + drawGlyphs(glyphs, colors) + decorations(run, y, colors.fg);
}

interface Stretch {
  content: string;
  readonly column: number;
  width: number;
  readonly ascii: boolean;
}

/**
 * Cuts a run into what can be placed as one: ASCII words with single spaces between them, which no
 * viewer collapses, and each other cell alone, since its font and its direction are unknown.
 */
function stretchesOf({ cells, column }: Run): Stretch[] {
  const stretches: Stretch[] = [];
  for (const { text, width } of cells) {
    const last = stretches.at(-1);
    const ascii = width === 1 && /^[!-~]$/.test(text);
    const gap = last ? column - last.column - last.width : 0;
    if (ascii && last?.ascii && gap <= 1) {
      last.content += gap === 1 ? ` ${text}` : text;
      last.width += gap + 1;
    } else if (text !== " ") {
      stretches.push({ content: text, column, width, ascii });
    }
    column += width;
  }
  return stretches;
}

function drawGlyphs(glyphs: readonly Glyph[], { fg, bg }: Colors): string {
  const joined = (part: "fill" | "gap" | "stroke", from = glyphs): string =>
    from.map((glyph) => glyph[part] ?? "").join("");
  const fills = [...Map.groupBy(glyphs, ({ opacity }) => opacity)].map(([opacity, group]) =>
    filled(joined("fill", group), fg, opacity ? ` opacity="${opacity}"` : "")
  );
  return fills.join("") + filled(joined("gap"), bg) + traced(joined("stroke"), fg);
}

/** Lines are drawn, since `text-decoration` would skip the blanks. */
function decorations({ style, column, width }: Run, y: number, fg: string): string {
  const from = (down: number): string => `M${column * CELL_WIDTH} ${y + down + 0.5}`;
  const across = (down: number): string => `${from(down)}h${width * CELL_WIDTH}`;
  const others = traced(
    (style.overline ? across(0) : "") + (style.strikethrough ? across(9) : ""),
    fg,
  );
  if (!style.underline) return others;

  const shape = style.underlineStyle;
  const path = shape === "curly"
    ? from(BASELINE + 2) + "q2.25 -3 4.5 0t4.5 0".repeat(width)
    : across(BASELINE + 2) + (shape === "double" ? across(BASELINE + 4) : "");
  const dashes = shape === "dotted" ? "1 2" : shape === "dashed" ? "6 3" : "";
  const color = cssColor(style.underlineColor) ?? fg;
  return others + traced(path, color, dashes && ` stroke-dasharray="${dashes}"`);
}

/** Crisp edges keep seams from showing between neighbours when the image is scaled. */
function filled(path: string, color: string, extra = ""): string {
  return path && `<path d="${path}" fill="${color}" shape-rendering="crispEdges"${extra}/>`;
}

function traced(path: string, color: string, extra = ""): string {
  return path && `<path d="${path}" fill="none" stroke="${color}"${extra}/>`;
}
