// The environment through kernel32: Deno's own needs a permission, and hides the "=C:" entries
// that hold each drive's current directory.

import type { Environment } from "../../src/ports/pseudoconsole.ts";
import { UsageError } from "../../src/support/errors.ts";
import { kernel32 } from "./api.ts";
import { Win32Error } from "./error.ts";
import { fromUnits, wide, wideAt } from "./memory.ts";

function currentEnvironment(): Environment {
  const api = kernel32();
  const block = api.GetEnvironmentStringsW();
  if (block === 0n) throw new Win32Error("GetEnvironmentStringsW");
  const entries: [string, string][] = [];
  for (let at = block, entry; (entry = wideAt(at)) !== ""; at += BigInt(2 * entry.length + 2)) {
    const equals = entry.indexOf("=", 1);
    if (equals > 0) entries.push([entry.slice(0, equals), entry.slice(equals + 1)]);
  }
  api.FreeEnvironmentStringsW(block);
  return Object.fromEntries(entries);
}

/** What an app should inherit. A compiled program adds nothing to its own environment. */
export function userEnvironment(): Environment {
  return Deno.build.standalone ? currentEnvironment() : withoutDenoAdditions(currentEnvironment());
}

/**
 * Where Node is not installed, deno.exe puts a `node` of its own first on PATH, and notes that. The
 * shell of `deno task` exports its last status as "?".
 */
export function withoutDenoAdditions(environment: Environment): Environment {
  const { DENO_NODE_SHIM_ACTIVE: hasShim, "?": _status, ...rest } = environment;
  if (!hasShim) return rest;
  return Object.fromEntries(
    Object.entries(rest).map(([name, value]) => [
      name,
      fold(name) === "PATH" ? value.replace(/("[^"]*|[^;]*)\\node_compat_bin"?(;|$)/, "") : value,
    ]),
  );
}

/**
 * Deno acts on these before any of our code runs: it opens a debugger port, loads other code,
 * writes coverage, sends telemetry or panics. From source it needs the few that find its packages.
 */
const RUNTIME_VARIABLE =
  /^(NODE_(?!EXTRA_CA_CERTS$)|OTEL_|DENO_(?!(DIR|CERT|TLS_CA_STORE|AUTH_TOKENS)$))/i;

/** What dure's own helper processes get of `environment`. An app's is sent to them separately. */
export function helperEnvironment(environment: Environment = userEnvironment()): Environment {
  const kept = Object.entries(environment).filter(([name]) => !RUNTIME_VARIABLE.test(name));
  return { ...Object.fromEntries(kept), DENO_DISABLE_NODE_SHIM: "1", DENO_NO_UPDATE_CHECK: "1" };
}

const LONGEST_VALUE = 32_767;

/** A variable of this process. An empty one counts as unset, as it does in Windows' shells. */
export function ownVariable(name: string): string | undefined {
  const units = new Uint16Array(LONGEST_VALUE + 1);
  const length = kernel32().GetEnvironmentVariableW(wide(name), units, units.length);
  return length > 0 && length <= LONGEST_VALUE ? fromUnits(units.subarray(0, length)) : undefined;
}

/** Upper case as Windows has it, a character for a character: "ß" and "SS" are two names. */
function fold(name: string): string {
  const upper = name.toUpperCase();
  return upper.length === name.length ? upper : [...name].reduce((folded, character) => {
    const upper = character.toUpperCase();
    return folded + (upper.length === character.length ? upper : character);
  }, "");
}

/** Names ignore case. Of two spellings the later wins, as in {@link environmentBlock}. */
export function variable(environment: Environment, name: string): string | undefined {
  const wanted = fold(name);
  return Object.entries(environment).findLast(([key]) => fold(key) === wanted)?.[1];
}

/** `base` with `overrides` on top, however each spells a name. */
export function overlay(base: Environment, overrides: Environment): Environment {
  const replaced = new Set(Object.keys(overrides).map(fold));
  const kept = Object.entries(base).filter(([name]) => !replaced.has(fold(name)));
  return { ...Object.fromEntries(kept), ...overrides };
}

/** The form that `CreateProcessW` takes: sorted, each name once, and two NULs at the end. */
export function environmentBlock(environment: Environment): Uint16Array<ArrayBuffer> {
  const entries = new Map<string, string>();
  for (const [name, value] of Object.entries(environment)) {
    if (name === "" || name.includes("=", 1) || `${name}${value}`.includes("\0")) {
      throw new UsageError(
        `Cannot set the environment variable ${JSON.stringify(name)}\n` +
          'A name needs at least one character and no "="; neither it nor its value may hold NUL',
      );
    }
    entries.set(fold(name), `${name}=${value}`);
  }
  return wide([...entries.keys()].sort().map((key) => entries.get(key)).join("\0") + "\0");
}
