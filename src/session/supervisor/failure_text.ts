import { DureError } from "../../support/errors.ts";

/**
 * An error in words that are safe to store. Only our own messages are known to quote nothing from
 * a screen or a keyboard, so any other error gives its kind and where it was thrown.
 */
export function failureText(error: unknown): string {
  if (error instanceof DureError) return error.message;
  if (!(error instanceof Error)) return "an unknown error";
  // Skip the message first: it may quote text that looks like a stack frame.
  const stack = error.stack?.includes(error.message) ? error.stack : "";
  const frames = stack.slice(stack.indexOf(error.message) + error.message.length)
    .split("\n").filter((line) => /^\s+at /.test(line));
  return [error.name, ...frames.slice(0, 4).map((line) => line.trim())].join(" ");
}
