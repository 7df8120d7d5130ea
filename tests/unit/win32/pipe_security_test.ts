// What dure asks for. tests/windows/security_test.ts checks what Windows makes of it.

import { assertEquals, assertMatch, assertNotEquals } from "@std/assert";
import { pipeModes, randomPipeName } from "../../../ffi/win32/pipe.ts";
import { pipeSddl } from "../../../ffi/win32/security.ts";
import { CLIENT_FLAGS } from "../../../ffi/win32/transport.ts";

const SID = "S-1-5-21-1-2-3-1001";

Deno.test("every pipe instance rejects remote clients, and the first insists on being first", () => {
  assertEquals(pipeModes(true), [0x4008_0003, 8]);
  assertEquals(pipeModes(false), [0x4000_0003, 8]);
});

Deno.test("a client lets the server identify it, and no more", () => {
  assertEquals(CLIENT_FLAGS, 0x4011_0000);
});

Deno.test("a pipe admits its user alone, and an elevated one only at high integrity", () => {
  assertEquals(pipeSddl(SID, false), `O:${SID}D:P(A;;FA;;;${SID})`);
  assertEquals(pipeSddl(SID, true), `O:${SID}D:P(A;;FA;;;${SID})S:(ML;;NRNWNX;;;HI)`);
});

Deno.test("a pipe's name holds 128 random bits", () => {
  assertMatch(randomPipeName("dure"), /^\\\\\.\\pipe\\dure-[0-9a-f]{32}$/);
  assertNotEquals(randomPipeName("dure"), randomPipeName("dure"));
});
