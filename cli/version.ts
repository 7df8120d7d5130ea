/** The same as in deno.json, which a test sees to. */
export const VERSION = "0.2.0";
