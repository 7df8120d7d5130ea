/** Where the values of a JSONC text are, which its parser does not tell. */
import type { JsonPath } from "./schema.ts";

/** A member of an object, or an item of a list. */
export interface OutlineValue {
  /** It changes as the search goes on. */
  readonly path: JsonPath;
  readonly offset: number;
  /** Whether its object has had the same key before. */
  readonly isRepeated: boolean;
}

/** Takes any text, in linear time and without recursion. In malformed text the paths are guesses. */
export function* valuesIn(source: string): Generator<OutlineValue> {
  const path: (string | number)[] = [];
  const keysAtDepth = new Map<number, Set<string>>();
  let previous = "";
  for (const { token, offset } of tokensIn(source)) {
    if (token === "}" || token === "]") {
      keysAtDepth.delete(path.length);
      path.pop();
    } else if (path.length > 0 && (previous === "{" || previous === "[" || previous === ",")) {
      const last = path.pop();
      const part = typeof last === "number" ? last + 1 : keyOf(token);
      path.push(part);
      let isRepeated = false;
      if (typeof part === "string") {
        const keys = keysAtDepth.get(path.length) ?? new Set();
        isRepeated = keys.has(part);
        keysAtDepth.set(path.length, keys.add(part));
      }
      yield { path, offset, isRepeated };
    }
    if (token === "{" || token === "[") path.push(token === "[" ? -1 : "");
    previous = token;
  }
}

function keyOf(token: string): string {
  if (!token.includes("\\")) return token.replace(/^["']|["']$/g, "");
  try {
    return String(JSON.parse(token));
  } catch {
    return token;
  }
}

/** Every token but the comments. */
function* tokensIn(source: string): Generator<{ token: string; offset: number }> {
  const starts = /\/\/[^\r\n]*|\/\*|["{}[\],:]|[^\s"{}[\],:/]+/g;
  for (let match; (match = starts.exec(source));) {
    const { 0: start, index: offset } = match;
    if (start === "/*") {
      const end = source.indexOf("*/", starts.lastIndex);
      if (end < 0) return;
      starts.lastIndex = end + 2;
    } else if (start === '"') {
      starts.lastIndex = endOfString(source, starts.lastIndex);
      yield { token: source.slice(offset, starts.lastIndex), offset };
    } else if (!start.startsWith("//")) yield { token: start, offset };
  }
}

/** A loop, since a regular expression would keep a stack entry for each escape. */
function endOfString(source: string, from: number): number {
  let at = from;
  while (at < source.length && source[at] !== '"') at += source[at] === "\\" ? 2 : 1;
  return at + 1;
}
