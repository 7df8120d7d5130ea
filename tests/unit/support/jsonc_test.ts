import { assertEquals, assertMatch, assertThrows } from "@std/assert";
import * as z from "zod/mini";
import { UsageError } from "../../../src/support/errors.ts";
import { parseJsonc } from "../../../src/support/jsonc.ts";
import { readBy } from "../../../src/support/schema.ts";
import { parseSize } from "../../../src/support/size.ts";

const schema = z.strictObject({
  name: z.string(),
  size: z.optional(readBy(z.string(), parseSize)),
  items: z.optional(z.array(z.strictObject({ count: z.int().check(z.minimum(1)) }))),
});

const refusal = (text) =>
  assertThrows(() => parseJsonc(text, schema, "a.jsonc"), UsageError).message;

Deno.test("parseJsonc() reads comments, trailing commas, a BOM and CRLF", () => {
  const text = '\uFEFF// a, "b"\r\n{ /* { */ "name": "// \\"[", "size": "2x1",\r\n}\r\n';

  assertEquals(parseJsonc(text, schema, "a.jsonc"), {
    name: '// "[',
    size: { columns: 2, rows: 1 },
  });
});

Deno.test("parseJsonc() names the line and key of a wrong value", () => {
  assertEquals(
    refusal('{ "name": "", "items": [\n{ "count": 1 },\n{ "count": "2" }] }'),
    'a.jsonc:3: "items[1].count" must be a number, not "2"',
  );
  assertEquals(refusal("{}"), 'a.jsonc: "name" is missing\nAdd it, as text in double quotes');
  assertEquals(refusal("[]"), "a.jsonc: the file must be an object in { }, not a list");
  assertMatch(refusal('{ "name": "", "size": "big" }'), /^a.jsonc:1: "size" .* not a size\nGive/);
});

Deno.test("parseJsonc() suggests the key that was meant", () => {
  assertEquals(
    refusal('{\n"Name": "" }'),
    'a.jsonc:2: "Name" is not a known key\nDid you mean "name"?',
  );
  assertMatch(refusal('{ "colour": 1 }'), /The keys here are name, size, items$/);
});

Deno.test("parseJsonc() refuses a key given twice rather than lose a value", () => {
  assertMatch(refusal('{ "name": "a",\n"n\\u0061me": "b" }'), /^a.jsonc:2: "name" is given twice/);
});

Deno.test("parseJsonc() says what is wrong with text that is not JSON", () => {
  assertMatch(refusal('{\n"name": ""\n"size": "" }'), /^a.jsonc:3: unexpected "size"\n.*comma/);
  assertMatch(refusal('{ "name": "C:\\Users" }'), /write a backslash as \\\\/);
  assertMatch(refusal("{ name: 1 }"), /unexpected name\n.*double quotes/);
  assertMatch(refusal('{ "name": ""'), /never ends/);
  assertMatch(refusal(" \n"), /empty/);
  assertMatch(refusal("{\0}\0"), /Save it as UTF-8/);
  assertMatch(refusal("[".repeat(40) + "]".repeat(40)), /levels deep/);
});

Deno.test("parseJsonc() takes strings, comments and keys of any length", () => {
  const long = "\\n".repeat(3_500_000);

  assertEquals(parseJsonc(`{ "name": "${long}" }`, schema, "a").name, "\n".repeat(3_500_000));
  assertEquals(parseJsonc(`/*${long}*/ { "name": "" } //${long}`, schema, "a"), { name: "" });
  assertMatch(refusal(`{ "${long}": [${"0,".repeat(100_000)}] }`), /^.{0,300} is not a known key/);
  assertMatch(refusal("/* ".repeat(2_000_000)), /never ends/);
});

Deno.test("parseJsonc() refuses too many values and too deep a nesting, by name", () => {
  assertMatch(refusal("[".repeat(4_000_000)), /over 32 levels deep/);
  assertMatch(refusal(`{ "items": [${"{},".repeat(2_000_000)}] }`), /over 200000 values/);
  assertMatch(
    refusal(`{ "name": "", "items": [${"{},".repeat(199_000)}] }`),
    /too many values are wrong/,
  );
});
