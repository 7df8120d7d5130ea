// The JSON of the store's files. Creation times pass 2^53, so they go to and from JSON as source
// text, never as doubles.

import { isBigInt } from "../../support/guards.ts";

/** Undefined for text that is no JSON. */
export function parseStored(text: string): unknown {
  try {
    return JSON.parse(text, (key, value, context?: { source?: string }) => {
      const source = context?.source ?? "";
      return key.endsWith("creation_time") && /^\d+$/.test(source) ? BigInt(source) : value;
    });
  } catch {
    return undefined;
  }
}

export function formatStored(stored: object): string {
  const { rawJSON } = JSON as unknown as { rawJSON(text: string): unknown };
  return `${JSON.stringify(stored, (_, value) => isBigInt(value) ? rawJSON(`${value}`) : value)}\n`;
}
