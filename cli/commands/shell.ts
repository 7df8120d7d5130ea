import type { Invocation } from "../invocation.ts";
import { startFrom } from "../starting.ts";

export default function (invocation: Invocation): Promise<number> {
  return startFrom(invocation, { shell: true });
}
