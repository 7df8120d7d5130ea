import { assertEquals } from "@std/assert";
import { OpenInput } from "../../../src/keys/open_input.ts";

const MODES = { kittyFlags: 3, mouseTracking: "drag" };

function closingOf(input, modes = MODES) {
  const open = new OpenInput();
  open.observe(input.replaceAll("^", "\x1b["));
  return open.close(modes).replaceAll("\x1b[", "^");
}

Deno.test("each encoding's keys and buttons are released, and only while they are down", () => {
  const cases = [
    ["^65;30;97;1;0;1_", "^65;30;97;0;0;1_"],
    ["^97:65;2u", "^97;1:3u"],
    ["^A", "^1;1:3A"],
    ["^<2;3;4M^<34;9;9M", "^<2;9;9m"],
    ["^M !!", "^M#!!"],
    ["^32;5;6M", "^35;5;6M"],
    ["^200~text", "^201~"],
  ];
  for (const [input, closing] of cases) {
    assertEquals(closingOf(input), closing);
    assertEquals(closingOf(input + closing), "");
  }
});

Deno.test("the wheel, plain motion and the content of a paste hold nothing down", () => {
  assertEquals(closingOf("^<64;1;1M^<35;1;1M^M`!!^I^200~^<0;1;1M^201~"), "");
});

Deno.test("an app is told of no release that it has not asked for", () => {
  assertEquals(closingOf("^97u^<0;1;1M", { kittyFlags: 1, mouseTracking: "none" }), "");
});
