// What the tools of `dure mcp` share: their shape, their limits and the form of their results.

import * as z from "zod/mini";
import type { SessionScope } from "./scope.ts";

/** Clients commonly give up on a call after 60 s. */
const DEFAULT_TIMEOUT_SECONDS = 30;
const MAX_TIMEOUT_SECONDS = 3600;
/** About 5,000 tokens. */
const DEFAULT_CHARACTERS = 20_000;
const MAX_CHARACTERS = 1_000_000;

/** A tool's result. `failed` marks a call that did not do what it was asked to. */
export type ToolResult = Readonly<Record<string, unknown>> & { readonly failed?: boolean };

export interface ToolCall {
  readonly scope: SessionScope;
  /** Aborted when the client cancels the call, or has gone. */
  readonly signal: AbortSignal;
}

export interface Tool<Shape extends z.core.$ZodShape = z.core.$ZodShape> {
  readonly name: string;
  readonly description: string;
  readonly isReadOnly?: boolean;
  readonly input: Shape;
  call(input: z.output<z.ZodMiniObject<Shape>>, call: ToolCall): Promise<ToolResult>;
}

/** Lets the compiler take the type of the input from its schema. */
export function defineTool<Shape extends z.core.$ZodShape>(tool: Tool<Shape>): Tool {
  return tool as unknown as Tool;
}

export function described<Schema extends z.ZodMiniType>(
  description: string,
  schema: Schema,
): Schema {
  const copy = schema.clone();
  z.globalRegistry.add(copy, { description });
  return copy;
}

export const SESSION_FIELD = {
  session: described(
    "The session's id or name",
    z.union([z.string(), z.uint32()], { error: "must be a session's id or name" }),
  ),
};

export const TIMEOUT_FIELD = {
  timeoutSeconds: described(
    "How long to wait. The app runs on afterwards",
    z._default(z.number().check(z.gte(0), z.lte(MAX_TIMEOUT_SECONDS)), DEFAULT_TIMEOUT_SECONDS),
  ),
};

export const LENGTH_FIELD = {
  maxCharacters: described(
    "The most text to give",
    z._default(z.int().check(z.gte(100), z.lte(MAX_CHARACTERS)), DEFAULT_CHARACTERS),
  ),
};

/** Fields that a model reads best as they stand, without JSON's escapes. */
const LONG_FIELDS = ["output", "text", "screen"];

/** A result as text: a line for each short field, and then the long ones. */
export function formatToolResult(result: ToolResult): string {
  const fields = Object.entries(result).filter(([, value]) => value !== undefined);
  const isLong = ([name]: [string, unknown]) => LONG_FIELDS.includes(name);
  return [
    ...fields.filter((field) => !isLong(field))
      .map(([name, value]) => `${name}: ${JSON.stringify(value)}`),
    ...fields.filter(isLong).map(([name, text]) => `--- ${name} ---\n${text}`),
  ].join("\n");
}
