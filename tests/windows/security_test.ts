// Who can reach a session, and what its supervisor may do.

import { assertEquals, assertThrows } from "@std/assert";
import { join, toFileUrl } from "@std/path";
import { windowsContext } from "../../cli/api/sessions.ts";
import { PERMISSION_FLAGS } from "../../cli/roles/own_command.ts";
import { advapi32 } from "../../ffi/win32/api.ts";
import { hostFolder } from "../../ffi/win32/bundled_host.ts";
import { check, ERROR_ACCESS_DENIED, Win32Error } from "../../ffi/win32/error.ts";
import {
  CREATE_ALWAYS,
  CURRENT_PROCESS,
  GENERIC_READ,
  GENERIC_WRITE,
  Handle,
  openHandle,
} from "../../ffi/win32/handle.ts";
import { Struct, wide, wideAt } from "../../ffi/win32/memory.ts";
import { Pipe } from "../../ffi/win32/pipe.ts";
import { isElevated, userSid } from "../../ffi/win32/security.ts";
import { Session } from "../../src/session/client/session.ts";
import { startSession } from "../../src/session/client/start.ts";
import {
  assertAnswers,
  DENO_RUN,
  projectPath,
  realWindowsTest,
  Sandbox,
  SHELL,
  windowsTest,
} from "../support/dure.ts";
import { eventually, isRunning } from "../support/processes.ts";

const OWNER_DACL_AND_LABEL = 0x15;
const TOKEN_DUPLICATE = 2;
const TOKEN_ALL_ACCESS = 0xf_01ff;
const [SECURITY_IMPERSONATION, TOKEN_IMPERSONATION, TOKEN_INTEGRITY_LEVEL] = [2, 2, 25];
const SE_GROUP_INTEGRITY = 0x20;
const [LOW, MEDIUM] = [0x1000, 0x2000];

let library;

/** Calls a function of advapi32 that the product has no use for, and throws if it fails. */
function call(name, ...args) {
  const returnsBool = (...parameters) => ({ result: "i32", parameters });
  library ??= Deno.dlopen("advapi32.dll", {
    GetKernelObjectSecurity: returnsBool("usize", "u32", "buffer", "u32", "buffer"),
    ConvertSecurityDescriptorToStringSecurityDescriptorW: returnsBool(
      ...["usize", "u32", "u32", "buffer", "buffer"],
    ),
    DuplicateTokenEx: returnsBool("usize", "u32", "buffer", "u32", "u32", "buffer"),
    SetTokenInformation: returnsBool("usize", "u32", "buffer", "u32"),
    SetThreadToken: returnsBool("buffer", "usize"),
  });
  check(name, library.symbols[name](...args));
}

/** The owner and the entries, as Windows spells them: it has short names for some accounts. */
function spell(descriptor) {
  const text = new Struct(8);
  const name = "ConvertSecurityDescriptorToStringSecurityDescriptorW";
  call(name, descriptor, 1, OWNER_DACL_AND_LABEL, text.bytes, null);
  return wideAt(text.u64()).match(/^O:[^:]+(?=[DS]:)|\(.*?\)/g);
}

function spellSddl(sddl) {
  const descriptor = new Struct(8);
  const convert = advapi32().ConvertStringSecurityDescriptorToSecurityDescriptorW;
  check("Reading SDDL", convert(wide(sddl), 1, descriptor.bytes, null));
  return spell(descriptor.u64());
}

function securityOf(path) {
  using object = openHandle(path, { access: GENERIC_READ });
  const [descriptor, size] = [new Struct(4096), new Struct(4)];
  const { bytes } = descriptor;
  call("GetKernelObjectSecurity", object.value, OWNER_DACL_AND_LABEL, bytes, 4096, size.bytes);
  return spell(descriptor.address);
}

/** Until disposed, this thread acts as one of the same user's less trusted programs. */
function lowerIntegrity(level) {
  const out = new Struct(8);
  check("Opening", advapi32().OpenProcessToken(CURRENT_PROCESS, TOKEN_DUPLICATE, out.bytes));
  using own = new Handle("OpenProcessToken", out.u64());
  const kind = [SECURITY_IMPERSONATION, TOKEN_IMPERSONATION];
  call("DuplicateTokenEx", own.value, TOKEN_ALL_ACCESS, null, ...kind, out.bytes);
  using copy = new Handle("DuplicateTokenEx", out.u64());
  // A TOKEN_MANDATORY_LABEL, and behind it the SID that it points to: S-1-16-level.
  const label = new Struct(28).setU32(8, SE_GROUP_INTEGRITY).setU32(24, level);
  label.setU64(0, label.address + 16n).bytes.set([1, 1, 0, 0, 0, 0, 0, 16], 16);
  call("SetTokenInformation", copy.value, TOKEN_INTEGRITY_LEVEL, label.bytes, 28);
  call("SetThreadToken", null, copy.value);
  return { [Symbol.dispose]: () => call("SetThreadToken", null, 0n) };
}

function assertDenied(attempt) {
  assertEquals(assertThrows(attempt, Win32Error).code, ERROR_ACCESS_DENIED);
}

realWindowsTest("a session's pipe and record admit their user alone", "ACLs", async () => {
  await using sandbox = new Sandbox();
  await sandbox.start(SHELL);
  const [{ address }] = await sandbox.records();
  const user = userSid();
  const label = isElevated() ? "S:(ML;;NWNRNX;;;HI)" : "";

  assertEquals(securityOf(address), spellSddl(`O:${user}D:(A;;FA;;;${user})${label}`));

  // A file's owner varies with elevation, and its entries may be marked as inherited.
  const grants = (entries) =>
    entries.filter((entry) => entry.startsWith("(A;")).map((entry) => entry.split(";").slice(2));
  assertEquals(
    grants(securityOf(join(sandbox.home, "1.json"))),
    grants(spellSddl(`D:(A;;FA;;;${user})(A;;FA;;;SY)`)),
  );
});

realWindowsTest("a less trusted program cannot type into a session", "labels", async () => {
  await using sandbox = new Sandbox();
  const session = await sandbox.start(SHELL);
  const [{ address, elevated }] = await sandbox.records();
  {
    using _lowered = lowerIntegrity(elevated ? MEDIUM : LOW);
    assertDenied(() => openHandle(address, { access: GENERIC_WRITE }));
    if (elevated) assertDenied(() => openHandle(address, { access: GENERIC_READ }));
  }
  await assertAnswers(session);
});

realWindowsTest("a less trusted program cannot plant a DLL beside the host", "labels", () => {
  const elevated = isElevated();
  const planted = `${hostFolder(elevated)}\\planted.dll`;

  using _lowered = lowerIntegrity(elevated ? MEDIUM : LOW);

  assertDenied(() => openHandle(planted, { access: GENERIC_WRITE, disposition: CREATE_ALWAYS }));
});

realWindowsTest("a pipe name that is in use is never taken", "first instances", async () => {
  await using sandbox = new Sandbox();
  await sandbox.start(SHELL);
  const [{ address }] = await sandbox.records();

  assertDenied(() => Pipe.create(address, { first: true }));
});

windowsTest("the supervisor keeps no permission but FFI", async () => {
  await using sandbox = new Sandbox();
  const report = join(sandbox.folder, "granted.json");
  // Loaded ahead of the real bundle. A file that is already open needs no permission.
  const witness = sandbox.write(
    "witness.js",
    `const file = Deno.createSync(${JSON.stringify(report)});
    const granted = () => ["read", "write", "net", "env", "run", "sys", "import", "ffi"]
      .filter((name) => Deno.permissions.querySync({ name }).state === "granted");
    const first = granted();
    addEventListener("unload", () => {
      file.writeSync(new TextEncoder().encode(JSON.stringify([first, granted()])));
    });`,
  );
  const supervisorCommand = () => [
    ...[...DENO_RUN, ...PERMISSION_FLAGS, "--preload", toFileUrl(witness).href],
    ...[projectPath("dist/dure.js"), "__supervisor"],
  ];
  const context = { ...windowsContext({ home: sandbox.home }), supervisorCommand };

  const { record, channel } = await startSession(context, ["cmd", "/d", "/c", "exit"], {
    attach: false,
  });
  await channel.close();
  await using session = new Session(context, record);
  await session.wait({ exit: true });
  await eventually("the supervisor's end", () => !isRunning(record.owner));

  assertEquals(JSON.parse(Deno.readTextFileSync(report)), [["read", "write", "ffi"], ["ffi"]]);
});
