import { assertEquals, assertThrows } from "@std/assert";
import {
  environmentBlock,
  helperEnvironment,
  overlay,
  variable,
  withoutDenoAdditions,
} from "../../../ffi/win32/environment.ts";
import { fromUnits } from "../../../ffi/win32/memory.ts";
import { UsageError } from "../../../src/support/errors.ts";

const blockOf = (environment) => fromUnits(environmentBlock(environment));

Deno.test("environmentBlock() sorts by upper-case name, and keeps each drive's directory", () => {
  assertEquals(
    blockOf({ _x: "1", b: "a=b", "A(1)": "", A: "2", "=C:": "C:\\x" }),
    "=C:=C:\\x\0A=2\0A(1)=\0b=a=b\0_x=1\0\0",
  );
});

Deno.test("environmentBlock() ends even an empty block with two NULs", () => {
  assertEquals(blockOf({}), "\0\0");
});

Deno.test("environmentBlock() keeps a long value, and half a surrogate pair", () => {
  const value = `\ud83d${"é".repeat(40_000)}`;

  assertEquals(blockOf({ A: value }), `A=${value}\0\0`);
});

Deno.test("environmentBlock() refuses what would become another variable", () => {
  for (const environment of [{ "": "x" }, { "A=B": "x" }, { A: "x\0B=y" }, { "A\0": "x" }]) {
    assertThrows(() => environmentBlock(environment), UsageError, "Cannot set the environment");
  }
});

Deno.test("of two spellings of a name, the later wins everywhere", () => {
  const twice = { Path: "old", PATH: "new" };

  assertEquals(blockOf(twice), "PATH=new\0\0");
  assertEquals(variable(twice, "path"), "new");
  assertEquals(overlay({ ...twice, É: "1", B: "2" }, { Path: "x", é: "y" }), {
    B: "2",
    Path: "x",
    é: "y",
  });
});

Deno.test("names that only full Unicode casing would merge stay apart, as on Windows", () => {
  const environment = { maß: "1", MASS: "2" };

  assertEquals(blockOf(environment), "MASS=2\0maß=1\0\0");
  assertEquals(variable(environment, "MAß"), "1");
});

Deno.test("what Deno adds to the environment is taken out, and nothing else is", () => {
  const users = { Path: 'C:\\bin;;"C:\\a;b"', OTHER: "C:\\node_compat_bin" };
  for (const shim of ["C:\\Users\\A B\\deno\\node_compat_bin", '"C:\\x;y\\node_compat_bin"']) {
    const seen = { ...users, Path: `${shim};${users.Path}`, DENO_NODE_SHIM_ACTIVE: "1", "?": "0" };
    assertEquals(withoutDenoAdditions(seen), users);
  }
  assertEquals(withoutDenoAdditions({ PATH: users.OTHER }), { PATH: users.OTHER });
});

Deno.test("a helper process gets no variable that Deno would act on, but finds its cache", () => {
  const acted = ["node_options", "NODE_CHANNEL_FD", "DENO_COVERAGE_DIR", "OTEL_DENO", "DENO_DIRT"];
  const kept = { DENO_DIR: "D:\\deno", NODE_EXTRA_CA_CERTS: "D:\\ca.pem", Path: "C:\\bin" };

  assertEquals(
    helperEnvironment({ ...kept, ...Object.fromEntries(acted.map((name) => [name, "1"])) }),
    { ...kept, DENO_DISABLE_NODE_SHIM: "1", DENO_NO_UPDATE_CHECK: "1" },
  );
});
