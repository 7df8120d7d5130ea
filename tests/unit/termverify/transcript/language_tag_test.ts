import { assertEquals } from "@std/assert";
import { isLanguageTag } from "../../../../src/termverify/transcript/language_tag.ts";

Deno.test("isLanguageTag() takes every part of the grammar, in any case", () => {
  const tags = "de EN-us zh-cmn-Hans-CN es-419 sl-rozaj-biske de-CH-1901 en-a-bbb-u-bbb-x-a-a " +
    "x-whatever en-x-x abcd i-KLINGON en-GB-oed zh-min-nan art-lojban no-bok";

  assertEquals(tags.split(" ").filter((tag) => !isLanguageTag(tag)), []);
});

Deno.test("isLanguageTag() refuses bad syntax and repeated variants or extensions", () => {
  const tags = " e en_US en- en--US en-US-US x en-x en-a en-a-x-b abcd-efg abcdefghi 12 en1 " +
    "de-1901-1901 sl-rozaj-ROZAJ en-a-bb-A-cc zh-aaa-bbb-ccc-ddd i-unknown en-\u212Aelvin en\n";

  assertEquals(tags.split(" ").filter(isLanguageTag), []);
});
