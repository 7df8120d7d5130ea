// What scenarios and the test API can ask of an app. `observer.ts` decides when to ask.

import type { Cursor } from "../../screen/frame.ts";
import { abridge } from "../../support/abridge.ts";
import {
  BLANK_CELL,
  describeRectangle,
  offScreen,
  placed,
  type Rectangle,
  type ScreenCopy,
} from "../../terminal/locate/screen_copy.ts";
import { describePosition, type FoundCell, type TextSearch } from "../../terminal/locate/search.ts";
import { describeStyle, firstUnlike, shownStyle, type WantedStyle } from "./style.ts";

/** What a check can read besides the screen. */
export interface Sources {
  /** The history and then the screen, with wrapped lines joined. */
  history(): { text: string; isCut: boolean };
  /** Undefined if there is no such file. The path counts from the app's working directory. */
  readFile(path: string): Promise<string | undefined>;
  hasFile(path: string): Promise<boolean>;
}

/** Undefined if a check holds. Otherwise what is so, or nothing if the screen tells that. */
export type Objection = string | undefined;

export interface Check {
  /** Words that follow "Expected". */
  readonly wanted: string;
  /** Set if it reads more than the screen, so that a saved screen cannot answer it. */
  readonly reads?: "history" | "files";
  judge(screen: ScreenCopy, sources: Sources): Objection | Promise<Objection>;
}

/** Where to look for text, if not on the whole screen. */
export type TextPlace = Rectangle | "history" | "title" | { readonly file: string };

export interface TextCheckOptions {
  readonly in?: TextPlace;
  /** How many matches there must be. The default is at least one. */
  readonly count?: number;
  /** Only matches in this style count. */
  readonly style?: WantedStyle;
}

export type WantedCursor = Partial<Cursor>;

export function textCheck(
  search: TextSearch,
  { in: place, count, style }: TextCheckOptions,
): Check {
  const wanted = [
    count === 0 && "not to see",
    search.description,
    count && times(count),
    style && `with ${describeStyle(style)}`,
    place && `in ${describePlace(place)}`,
  ].filter(Boolean).join(" ");
  const compare = (found: number): Objection => {
    if (count === undefined ? found > 0 : found === count) return undefined;
    return count ? `It is there ${times(found)}` : "";
  };

  if (place === "title") {
    const judge = ({ frame: { title } }: ScreenCopy) =>
      compare(search.countIn(title))?.replace(/^$/, () => `The title is ${JSON.stringify(title)}`);
    return { wanted, judge };
  }
  if (place === "history") {
    const judge = (_: ScreenCopy, sources: Sources) => {
      const { text, isCut } = sources.history();
      const objection = compare(search.countIn(text));
      const needsAll = count !== undefined || objection !== undefined;
      return isCut && needsAll
        ? "The history has outgrown its limit, and lost its start"
        : objection;
    };
    return { wanted, reads: "history", judge };
  }
  if (place && "file" in place) {
    const judge = async (_: ScreenCopy, sources: Sources) => {
      const text = await sources.readFile(place.file);
      if (text === undefined) return "There is no such file";
      return compare(search.countIn(text))?.replace(/^$/, () => `It holds ${excerpt(text)}`);
    };
    return { wanted, reads: "files", judge };
  }
  const judge = within(place, (part) => {
    const unlike = search.on(part).map((cells) => style && firstUnlike(cells, style));
    const objection = compare(unlike.filter((cell) => !cell).length);
    return objection === "" && count !== 0 && unlike[0] ? describeCell(unlike[0]) : objection;
  });
  return { wanted, judge };
}

/** Every cell of the rectangle has the style. */
export function styleCheck(style: WantedStyle, rectangle: Rectangle | undefined): Check {
  const judge = within(rectangle, ({ frame: { rows, size }, origin }) => {
    const cells = rows.flatMap((cells, row) => {
      const rest = size.columns - cells.reduce((sum, { width }) => sum + width, 0);
      return placed([...cells, ...Array(rest).fill(BLANK_CELL)])
        .map(({ cell, column }) => ({
          cell,
          column: origin.column + column,
          row: origin.row + row,
        }));
    });
    const unlike = firstUnlike(cells, style);
    return unlike && describeCell(unlike);
  });
  const place = rectangle ? describeRectangle(rectangle) : "the whole screen";
  return { wanted: `${describeStyle(style)} in ${place}`, judge };
}

export function fileCheck(path: string, exists: boolean): Check {
  return {
    wanted: `${exists ? "a" : "no"} file or folder ${path}`,
    reads: "files",
    judge: async (_, sources) => await sources.hasFile(path) === exists ? undefined : "",
  };
}

export function cursorCheck(wanted: WantedCursor): Check {
  const keys = (Object.keys(wanted) as (keyof Cursor)[]).filter((key) => wanted[key] !== undefined);
  return {
    wanted: `the cursor ${describeCursor(wanted)}`,
    judge: ({ cursor }) =>
      keys.every((key) => cursor[key] === wanted[key])
        ? undefined
        : `The cursor is ${describeCursor({ ...cursor, shape: wanted.shape && cursor.shape })}`,
  };
}

export function describeCursor({ column, row, visible, shape }: WantedCursor): string {
  const place = Object.entries({ column, row }).filter(([, at]) => at !== undefined)
    .map((pair) => pair.join(" ")).join(", ");
  const state = visible === undefined ? "" : visible ? "visible" : "hidden";
  return [state, shape && `in ${shape} shape`, place && `at ${place}`].filter(Boolean).join(" ");
}

export function describePlace(place: TextPlace): string {
  if (typeof place === "string") return `the ${place}`;
  return "file" in place ? `the file ${place.file}` : describeRectangle(place);
}

function within(rectangle: Rectangle | undefined, judge: (part: ScreenCopy) => Objection) {
  return (screen: ScreenCopy): Objection => {
    const part = screen.crop(rectangle);
    return part ? judge(part) : offScreen(screen);
  };
}

function describeCell(found: FoundCell): string {
  const style = describeStyle(shownStyle(found.cell)) || "the default style";
  return `The cell at ${describePosition(found)} has ${style}`;
}

function times(count: number): string {
  return count === 1 ? "once" : `${count} times`;
}

function excerpt(text: string): string {
  return JSON.stringify(abridge(text, 400));
}
