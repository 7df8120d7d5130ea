import { loadTranscript } from "../../src/termverify/transcript/transcript_file.ts";
import { denoFiles } from "../api/files.ts";
import { reportComparison } from "../comparison.ts";
import type { Invocation } from "../invocation.ts";

export default async function (invocation: Invocation): Promise<number> {
  const left = await loadTranscript(denoFiles, invocation.operands[0]);
  const right = await loadTranscript(denoFiles, invocation.operands[1]);
  return reportComparison(left, right, invocation.has("frames"));
}
