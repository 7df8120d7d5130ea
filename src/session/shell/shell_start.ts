import type { MarkSignature } from "../../terminal/mark_filter.ts";
import type { ShellKind } from "../protocol/exec.ts";
import { bash } from "./bash.ts";
import { cmd } from "./cmd.ts";
import type { Dialect, ShellLaunch } from "./dialect.ts";
import { powerShell } from "./powershell.ts";

export const DIALECTS: Readonly<Record<ShellKind, Dialect>> = { powershell: powerShell, cmd, bash };

/** A shell that is to report its prompts: how to start it, and how to know its marks. */
export interface ShellStart extends ShellLaunch {
  readonly dialect: Dialect;
  readonly signature: MarkSignature;
}

export function planShell(
  kind: ShellKind,
  command: readonly string[],
): ShellStart {
  const dialect = DIALECTS[kind];
  const secret = crypto.getRandomValues(new Uint8Array(8)).toHex();
  const signature = { secret, isCounted: dialect.countsPrompts };
  return { ...dialect.launch(command, secret), dialect, signature };
}
