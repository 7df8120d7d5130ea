// Who this process is, and the descriptors that keep everyone else out of what it creates.

import { advapi32, kernel32 } from "./api.ts";
import { check } from "./error.ts";
import { CURRENT_PROCESS, Handle } from "./handle.ts";
import { Struct, wide, wideAt } from "./memory.ts";

const TOKEN_QUERY = 8;
const TOKEN_USER = 1;
const TOKEN_INTEGRITY_LEVEL = 25;
/** A TOKEN_MANDATORY_LABEL, and behind it the SID that it points to: S-1-16-level. */
const MANDATORY_LABEL = { size: 28, level: 24 };
const SECURITY_MANDATORY_HIGH_RID = 0x3000;
/** A TOKEN_USER followed by the longest SID. */
const TOKEN_INFORMATION_BYTES = 16 + 68;
const SDDL_REVISION_1 = 1;
const SECURITY_ATTRIBUTES = { size: 24, descriptor: 8, inherit: 16 };

function tokenInformation(kind: number, size: number): Struct {
  const api = advapi32();
  const out = new Struct(8);
  check("OpenProcessToken", api.OpenProcessToken(CURRENT_PROCESS, TOKEN_QUERY, out.bytes));
  using token = new Handle("OpenProcessToken", out.u64());
  const information = new Struct(size);
  check(
    "GetTokenInformation",
    api.GetTokenInformation(token.value, kind, information.bytes, size, out.bytes),
  );
  return information;
}

/**
 * Whether this process runs at high integrity or above. TokenElevation would not do: it is also set
 * for Power Users, who may not give an object a high label.
 */
let elevated: boolean | undefined;

/** Asked of Windows once, since a listing wants it for each session and it never changes. */
export function isElevated(): boolean {
  const { size, level } = MANDATORY_LABEL;
  return elevated ??=
    tokenInformation(TOKEN_INTEGRITY_LEVEL, size).u32(level) >= SECURITY_MANDATORY_HIGH_RID;
}

export function userSid(): string {
  const user = tokenInformation(TOKEN_USER, TOKEN_INFORMATION_BYTES);
  // The SID lies inside `user`, which stays alive because it receives the result.
  check("ConvertSidToStringSidW", advapi32().ConvertSidToStringSidW(user.u64(), user.bytes));
  const sid = wideAt(user.u64());
  kernel32().LocalFree(user.u64());
  return sid;
}

/**
 * Names the user, not the logon, since SSH and the desktop are different logons. An elevated pipe
 * also gets a high label: without one it would hand an administrator's shell to any of the user's
 * unelevated programs.
 */
export function pipeSddl(sid: string, elevated: boolean): string {
  return `O:${sid}D:P(A;;FA;;;${sid})${elevated ? "S:(ML;;NRNWNX;;;HI)" : ""}`;
}

const attributesBySddl = new Map<string, Uint8Array<ArrayBuffer>>();

/** SECURITY_ATTRIBUTES, not inheritable. There are few, so they last as long as the process. */
function attributesFor(sddl: string): Uint8Array<ArrayBuffer> {
  let attributes = attributesBySddl.get(sddl);
  if (attributes) return attributes;
  const descriptor = new Struct(8);
  check(
    "ConvertStringSecurityDescriptorToSecurityDescriptorW",
    advapi32().ConvertStringSecurityDescriptorToSecurityDescriptorW(
      wide(sddl),
      SDDL_REVISION_1,
      descriptor.bytes,
      null,
    ),
  );
  attributes = new Struct(SECURITY_ATTRIBUTES.size)
    .setU32(0, SECURITY_ATTRIBUTES.size)
    .setU64(SECURITY_ATTRIBUTES.descriptor, descriptor.u64())
    .bytes;
  attributesBySddl.set(sddl, attributes);
  return attributes;
}

export function inheritableAttributes(): Uint8Array<ArrayBuffer> {
  const { size, inherit } = SECURITY_ATTRIBUTES;
  return new Struct(size).setU32(0, size).setU32(inherit, 1).bytes;
}

let forPipes: Uint8Array<ArrayBuffer> | undefined;

export function privatePipeAttributes(): Uint8Array<ArrayBuffer> {
  return forPipes ??= attributesFor(pipeSddl(userSid(), isElevated()));
}

/** For the store: the user and the system, passed down to every file in it. */
export function privateDirectoryAttributes(): Uint8Array<ArrayBuffer> {
  return attributesFor(`D:P(A;OICI;FA;;;${userSid()})(A;OICI;FA;;;SY)`);
}

/**
 * For programs that an elevated dure runs: everyone reads, and only elevated administrators write.
 * The label also stops a file's owner, who could otherwise change the list while unelevated.
 */
const ADMINISTRATORS_SDDL =
  "O:BAD:P(A;OICI;FA;;;BA)(A;OICI;FA;;;SY)(A;OICI;0x1200a9;;;BU)S:(ML;OICI;NW;;;HI)";

export function administratorsDirectoryAttributes(): Uint8Array<ArrayBuffer> {
  return attributesFor(ADMINISTRATORS_SDDL);
}
