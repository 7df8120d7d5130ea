import { assertEquals } from "@std/assert";
import * as z from "zod/mini";
import { scenarioSchema } from "../../../../src/verify/scenario/schema.ts";

const PUBLISHED = new URL("../../../../docs/scenario.schema.json", import.meta.url);

Deno.test("the published JSON Schema is current (add `-- --update` to write it)", () => {
  const generated = z.toJSONSchema(scenarioSchema, { io: "input" });
  if (Deno.args.includes("--update")) {
    Deno.writeTextFileSync(PUBLISHED, JSON.stringify(generated, null, 2) + "\n");
  }

  assertEquals(JSON.parse(Deno.readTextFileSync(PUBLISHED)), JSON.parse(JSON.stringify(generated)));
});
