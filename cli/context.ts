import type { Context } from "../src/session/client/context.ts";
import { windowsContext } from "./api/windows_context.ts";
import type { Invocation } from "./invocation.ts";
import { reportDetail } from "./output.ts";

export function contextOf(invocation: Invocation): Context {
  const trace = invocation.has("verbose") ? reportDetail : undefined;
  return windowsContext({ main: invocation.main, trace });
}
