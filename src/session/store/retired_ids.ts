// A script that still has an ended session's id must not reach the next session through it. So an
// empty file marks the id as retired. Its name says it all, and one listing reads every mark.

/** How long an id stays out of use. */
export const RETIREMENT_MS = 3_600_000;

const RETIRED_FILE = /^retired-(\d+)-(\d+)\.id$/;

/** @param now Milliseconds since 1970. */
export function retiredFileName(id: number, now: number): string {
  return `retired-${id}-${Math.floor(now)}.id`;
}

/** The id that a file marks, and whether its time is up. Undefined for any other file. */
export function readRetired(
  file: string,
  now: number,
): { id: number; isOver: boolean } | undefined {
  const [, id, since] = RETIRED_FILE.exec(file) ?? [];
  // The distance either way, so that a clock which was set back does not retire an id for years.
  return id
    ? { id: Number(id), isOver: Math.abs(now - Number(since)) >= RETIREMENT_MS }
    : undefined;
}
