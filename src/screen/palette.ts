/** The 16 colours of Campbell, the scheme that Windows consoles start with. */
const BASIC = "0c0c0c c50f1f 13a10e c19c00 0037da 881798 3a96dd cccccc " +
  "767676 e74856 16c60c f9f1a5 3b78ff b4009e 61d6d6 f2f2f2";

export const DEFAULT_FOREGROUND = "#cccccc";
export const DEFAULT_BACKGROUND = "#0c0c0c";

/** An entry of the default 256-colour palette, as `#rrggbb`. */
export function paletteColor(index: number): `#${string}` {
  if (index < 16) return `#${BASIC.split(" ")[index]}`;
  const cube = (step: number) => {
    const level = Math.floor((index - 16) / step) % 6;
    return level && 55 + level * 40;
  };
  const channels = index < 232 ? [36, 6, 1].map(cube) : Array(3).fill(8 + (index - 232) * 10);
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}
