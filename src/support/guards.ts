// Checks of parsed JSON for what every command reads. They stand in for zod, which takes longer to
// load than a short command takes to run.

/** Whether a value is a `T`. */
export type Guard<T> = (value: unknown) => value is T;
type Guarded<Shape> = { [Key in keyof Shape]: Shape[Key] extends Guard<infer T> ? T : never };

/** The latest time that a `Date` can hold. */
const LAST_DATE_MS = 8.64e15;

export const isText = (value: unknown): value is string => typeof value === "string";
export const isBoolean = (value: unknown): value is boolean => typeof value === "boolean";
export const isBigInt = (value: unknown): value is bigint => typeof value === "bigint";
export const isNumber = (value: unknown): value is number => Number.isFinite(value);
export const isUint32 = (value: unknown): value is number =>
  isNumber(value) && value === value >>> 0;
export const isTexts = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every(isText);
/** Milliseconds since 1970. */
export const isTime = (value: unknown): value is number =>
  isNumber(value) && value >= 0 && value <= LAST_DATE_MS;

export function isOneOf<const T>(...choices: readonly T[]): Guard<T> {
  return (value): value is T => choices.includes(value as T);
}

export function orAbsent<T>(guard: Guard<T>): Guard<T | undefined> {
  return (value): value is T | undefined => value === undefined || guard(value);
}

/** Fields that `shape` lacks are ignored, since a later dure may add some. */
export function hasFields<Shape extends Record<string, Guard<unknown>>>(
  shape: Shape,
): Guard<Guarded<Shape>> {
  const fields = Object.entries(shape);
  return (value): value is Guarded<Shape> =>
    typeof value === "object" && value !== null &&
    fields.every(([name, guard]) => guard((value as Record<string, unknown>)[name]));
}
