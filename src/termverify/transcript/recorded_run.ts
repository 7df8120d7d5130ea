import type { Subject, Transcript, TranscriptRecord } from "./record.ts";

/** What a transcript says about where its app ran, and what that app was. */
export interface RecordedRun {
  readonly subject: Subject;
  readonly rootId: string;
  /** The paths that were delivered, on the machine that made the recording. */
  readonly root?: string;
  readonly directory?: string;
}

export function recordedRun(records: Transcript): RecordedRun {
  const { subject, config } = (records[0] as TranscriptRecord<"run.started">).payload;
  const run = { subject, rootId: config.filesystem.root_id };
  for (const { kind, payload } of records) {
    if (kind !== "capability.result" || payload.status !== "applied") continue;
    const { delivery } = payload;
    if (delivery?.channel !== "spawn-env" || delivery.cwd === undefined) continue;
    return { ...run, root: delivery.env.TERMVERIFY_FS_ROOT, directory: delivery.cwd };
  }
  return run;
}
