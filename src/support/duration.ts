export const HOUR_MS = 3_600_000;
const UNITS_MS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: HOUR_MS };

/** The milliseconds in `90`, `1.5s`, `500ms`, `5m` or `2h`. A bare number counts seconds. */
export function parseDuration(text: string): number | undefined {
  const [, number, unit = "s"] = /^(\d+\.?\d*|\.\d+) ?(ms|s|m|h)?$/i.exec(text) ?? [];
  // Rounded to a microsecond, or 1.001 s would be 1000.9999999999999 ms.
  return number
    ? Math.round(Number(number) * UNITS_MS[unit.toLowerCase()] * 1000) / 1000
    : undefined;
}
