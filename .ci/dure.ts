// deno task dure: the command line, from source.

// `deno task` would turn a negative status, such as a crashed app's, into 0.
addEventListener("unload", () => {
  if (Deno.exitCode < 0) Deno.exitCode = 1;
});

await import("../cli/main.ts");
