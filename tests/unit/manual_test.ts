import { assertEquals } from "@std/assert";
import { COMMANDS } from "../../cli/commands.ts";
import { PAGES } from "../support/manual.ts";

Deno.test("the manual names every command and option", () => {
  const manual = [...PAGES.values()].join("\n");
  const names = COMMANDS.flatMap(({ name, flags = {} }) => [
    `dure ${name}`,
    ...Object.keys(flags).map((flag) => `--${flag}`),
  ]);

  assertEquals(names.filter((name) => !manual.includes(name)), []);
});
