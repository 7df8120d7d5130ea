import { MAX_STATUS_RECORDS } from "./limits.ts";
import { osc } from "./sequences.ts";

/** What a program, or a part of it, says that it is doing: OSC 7501. */
export interface ProgramStatus {
  /** A path that names the part. Empty for the program as a whole. */
  readonly id: string;
  readonly state: "idle" | "working" | "blocked" | "done" | "error";
  /** What a blocked program needs. */
  readonly kind?: "permission" | "question" | "auth";
  /** From 0 to 100. */
  readonly progress?: number;
  readonly app?: string;
  readonly title?: string;
  readonly message?: string;
}

/** The answer to `OSC 7501 ; ?`, by which a program finds out that its reports are wanted. */
export const STATUS_SUPPORT_REPLY = osc(
  "7501;?:states=idle,working,done,blocked,error:kinds=permission,question,auth",
);

const MAX_REPORT_LENGTH = 4096;
const BASE64 = /^(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}(?:==)?|[A-Za-z\d+/]{3}=?)?$/;

/** The values that each key takes. Any other value discards the report; any other key is skipped. */
const VALUES = new Map([
  ["id", /^[\w.+-]+(?:\/[\w.+-]+)*$/],
  ["state", /^(?:idle|working|blocked|done|error|clear)$/],
  ["kind", /^(?:permission|question|auth)$/],
  ["progress", /^(?:\d?\d|100)$/],
  ["app", /^[\w.+-]+$/],
  ["title", BASE64],
  ["msg", BASE64],
]);

/** The status records that a terminal would hold. */
export class StatusRecords {
  /** By id, in the order of their reports. */
  #records = new Map<string, { readonly status: ProgramStatus; readonly report: string }>();

  get all(): ProgramStatus[] {
    return Array.from(this.#records.values(), ({ status }) => status);
  }

  apply(report: string): void {
    if (report.length > MAX_REPORT_LENGTH) return;
    const pairs = Array.from(
      report.matchAll(/([^:=]*)=?([^:]*)/g),
      ([, key, value]) => [key, value],
    );
    if (pairs.some(([key, value]) => VALUES.get(key)?.test(value) === false)) return;
    const { id = "", state, kind, progress, app, title, msg } = Object.fromEntries(pairs);
    if (state === undefined) return;
    if (state === "clear") {
      return this.#remove((other) => id === "" || `${other.id}/`.startsWith(`${id}/`));
    }
    const status: ProgramStatus = {
      id,
      state,
      ...(kind && state === "blocked" && { kind }),
      ...(progress && { progress: Number(progress) }),
      ...(app && { app }),
      ...(title && { title: decodeText(title) }),
      ...(msg && { message: decodeText(msg) }),
    };
    this.#records.delete(id);
    this.#records.set(id, { status, report });
    if (this.#records.size > MAX_STATUS_RECORDS) this.#records.delete(this.all[0].id);
  }

  /** A shell is at its prompt again, so only the results of its programs still hold. */
  endPrograms(): void {
    this.#remove(({ state }) => state !== "done" && state !== "error");
  }

  clear(): void {
    this.#records.clear();
  }

  replay(): string {
    return Array.from(this.#records.values(), ({ report }) => osc(`7501;${report}`)).join("");
  }

  undo(): string {
    return this.#records.size > 0 ? osc("7501;state=clear") : "";
  }

  #remove(isMeant: (status: ProgramStatus) => boolean): void {
    for (const { id } of this.all.filter(isMeant)) this.#records.delete(id);
  }
}

/** UTF-8 in base64, as OSC 7501 and OSC 99 carry text. Empty for anything that is not base64. */
export function decodeText(base64: string): string {
  return BASE64.test(base64) ? new TextDecoder().decode(Uint8Array.fromBase64(base64)) : "";
}
