/**
 * The words in which the format's shapes are written down. A schema library would copy each value
 * and gather every fault; these look at a value in place and stop at the first, which is what a
 * 32 MiB file and the adapter's per-key path both need.
 */
import { isExtension, isObject, type JsonObject } from "./record.ts";

/**
 * Gives nothing for a good value. For a bad one it gives the path from that value to the fault, then
 * the rule: `.cursor.row must be an integer, 0 or more`.
 */
export type Shape = (value: unknown) => string | undefined;

export const anything: Shape = () => undefined;

export function is(description: string, test: (value: unknown) => boolean): Shape {
  return (value) => test(value) ? undefined : ` must be ${description}`;
}

export function text(description: string, test: (value: string) => boolean): Shape {
  return is(description, (value) => typeof value === "string" && test(value));
}

export function integer(description: string, test: (value: number) => boolean): Shape {
  return is(description, (value) => Number.isSafeInteger(value) && test(value as number));
}

export function oneOf(...choices: readonly string[]): Shape {
  return text(choices.map((each) => `"${each}"`).join(" or "), (value) => choices.includes(value));
}

export function nullable(shape: Shape): Shape {
  return (value) => value === null ? undefined : shape(value);
}

export function array(item: Shape): Shape {
  return (value) => {
    if (!Array.isArray(value)) return " must be an array";
    for (let index = 0; index < value.length; index++) {
      const fault = item(value[index]);
      if (fault) return `[${index}]${fault}`;
    }
  };
}

/** An object with these members, and otherwise only extensions. */
export function object(
  required: Record<string, Shape>,
  optional: Record<string, Shape> = {},
): Shape {
  const members = new Map(Object.entries({ ...required, ...optional }));
  return (value) => {
    if (!isObject(value)) return " must be an object";
    for (const [key, shape] of members) {
      if (value[key] !== undefined) {
        const fault = shape(value[key]);
        if (fault) return `.${key}${fault}`;
      } else if (key in required) return `.${key} is missing`;
    }
    for (const key in value) {
      if (members.has(key) || isExtension(key) || value[key] === undefined) continue;
      return ` must not have a member ${JSON.stringify(key.slice(0, 40).toWellFormed())}`;
    }
  };
}

/** An object whose `tag` member says which other members it has. */
export function variants(
  tag: string,
  cases: Record<string, Parameters<typeof object>>,
): Shape {
  const checkTag = oneOf(...Object.keys(cases));
  const shapes = new Map<unknown, Shape>();
  for (const [name, [required, optional]] of Object.entries(cases)) {
    shapes.set(name, object({ [tag]: anything, ...required }, optional));
  }
  return (value) => {
    if (!isObject(value)) return " must be an object";
    const shape = shapes.get(value[tag]);
    return shape ? shape(value) : `.${tag}${checkTag(value[tag])}`;
  };
}

/** `shape`, and then a rule that may rely on it. */
export function refine<T = JsonObject>(shape: Shape, rule: (value: T) => string | false): Shape {
  return (value) => shape(value) ?? (rule(value as T) || undefined);
}
