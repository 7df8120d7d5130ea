import type { Color, Style } from "./frame.ts";
import { CSI, hyperlink, protection, RESET_PEN } from "./sequences.ts";

/** A colour as the app chose it. Bold may brighten one of the 16, but not the same one of the 256. */
export interface PenColor {
  readonly space: 16 | 256 | "rgb";
  readonly value: number;
}

/** Each attribute that is on or off, with the parameter that turns it on. */
export const FLAG_PARAMETERS = {
  bold: 1,
  dim: 2,
  italic: 3,
  blink: 5,
  inverse: 7,
  invisible: 8,
  strikethrough: 9,
  overline: 53,
} as const;

export type StyleFlag = keyof typeof FLAG_PARAMETERS;

const UNDERLINE_STYLES = [undefined, undefined, "double", "curly", "dotted", "dashed"] as const;

export interface Attributes {
  readonly fg?: PenColor;
  readonly bg?: PenColor;
  readonly flags?: readonly StyleFlag[];
  /** 0 for none, 1 for a single line, up to 5. */
  readonly underline?: number;
  readonly underlineInk?: PenColor;
  /** `parameters;target` */
  readonly link?: string;
  readonly protected?: boolean;
}

/** The attributes that text is written with. */
export class Pen {
  readonly attributes: Attributes;
  /** The parameters that select its colours and attributes, from a reset on. */
  readonly parameters: string;
  #select: string;

  constructor(attributes: Attributes = {}) {
    const { fg, bg, flags = [], underline = 0, underlineInk } = attributes;
    let plain = "0";
    for (const flag of flags) plain += `;${FLAG_PARAMETERS[flag]}`;
    if (underline) plain += ";4";
    if (fg) plain += `;${colorParameters(fg, 30)}`;
    if (bg) plain += `;${colorParameters(bg, 40)}`;

    // A terminal that knows no colons drops the whole sequence, so these get one of their own.
    const fancy = underline > 1 ? [`4:${underline}`] : [];
    if (underlineInk) {
      const { space, value } = underlineInk;
      fancy.push(space === "rgb" ? `58:2::${channels(value, ":")}` : `58:5:${value}`);
    }
    this.attributes = attributes;
    this.parameters = [plain, ...fancy].join(";");
    this.#select = (plain === "0" ? RESET_PEN : `${CSI}${plain}m`) +
      (fancy.length > 0 ? `${CSI}${fancy.join(";")}m` : "");
  }

  get style(): Style {
    const { fg, bg, flags = [], underline = 0, underlineInk, link } = this.attributes;
    const style: Style = {};
    if (fg) style.fg = toColor(fg);
    if (bg) style.bg = toColor(bg);
    for (const flag of flags) style[flag] = true;
    if (underline) style.underline = true;
    if (underline > 1) style.underlineStyle = UNDERLINE_STYLES[underline];
    if (underlineInk) style.underlineColor = toColor(underlineInk);
    if (link) style.link = link.slice(link.indexOf(";") + 1);
    return style;
  }

  /** Changes a terminal's pen from `previous` to this one. */
  after(previous: Pen): string {
    if (previous === this) return "";
    const { link, protected: guarded = false } = this.attributes;
    const select = this.#select !== previous.#select;
    // Some terminals count protection among the attributes that a reset clears, and some do not.
    const protect = guarded !== (previous.attributes.protected ?? false) || (select && guarded);
    return (select ? this.#select : "") + (protect ? protection(guarded) : "") +
      (link === previous.attributes.link ? "" : hyperlink(link));
  }
}

export const DEFAULT_PEN: Pen = new Pen();

function colorParameters({ space, value }: PenColor, base: 30 | 40): string {
  if (space === 16) return `${value < 8 ? base + value : base + 52 + value}`;
  return `${base + 8};${space === 256 ? `5;${value}` : `2;${channels(value, ";")}`}`;
}

function channels(rgb: number, separator: string): string {
  return `${rgb >> 16}${separator}${(rgb >> 8) & 255}${separator}${rgb & 255}`;
}

function toColor({ space, value }: PenColor): Color {
  return space === "rgb" ? `#${value.toString(16).padStart(6, "0")}` : value;
}
