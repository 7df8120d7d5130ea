import * as z from "zod/mini";

/** The schema of a JSON message. It drops the fields that it does not know. */
export function message<const T extends string, S extends z.core.$ZodLooseShape>(
  type: T,
  shape: S,
) {
  return z.object({ type: z.literal(type), ...shape });
}
