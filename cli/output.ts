// Standard output and standard error. Writes are synchronous, so none is lost at exit.

import type { OutputStream } from "../src/ports/standard_streams.ts";

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;

export class Output {
  /** The far end of `--host` replaces it with the user's, on their own machine. */
  constructor(public stream: OutputStream) {}

  get isTerminal(): boolean {
    return this.stream.isTerminal();
  }

  /** The width of the terminal, if it is one. */
  get columns(): number | undefined {
    return this.isTerminal ? this.stream.columns() : undefined;
  }

  /** `text` in a style on a console, and as it is in a file, in a pipe or under `NO_COLOR`. */
  style(style: keyof typeof STYLES, text: string): string {
    return this.isTerminal && !this.stream.noColor ? `\x1b[${STYLES[style]}m${text}\x1b[m` : text;
  }

  /** False if nobody reads it any more, as after `| head`, which is no fault of ours. */
  write(text: string): boolean {
    return this.stream.write(text);
  }

  line(text = ""): boolean {
    return this.write(`${text}\n`);
  }

  /** Await it in a loop that prints without end, so that a slow reader holds the loop back. */
  room(): Promise<void> | undefined {
    return this.stream.room?.();
  }

  /** Resolves with whether all that was written has reached its reader. */
  async delivered(): Promise<boolean> {
    return await this.stream.delivered?.() ?? true;
  }
}

function ownStream(file: typeof Deno.stdout | typeof Deno.stderr): OutputStream {
  let isTerminal: boolean | undefined;
  return {
    noColor: Deno.noColor,
    isTerminal: () => isTerminal ??= file.isTerminal(),
    columns: () => Deno.consoleSize().columns,
    write(text) {
      try {
        const bytes = new TextEncoder().encode(text);
        for (let at = 0; at < bytes.length;) at += file.writeSync(bytes.subarray(at));
        return true;
      } catch (error) {
        if (error instanceof Deno.errors.BrokenPipe || file === Deno.stderr) return false;
        throw error;
      }
    },
  };
}

export const stdout: Output = new Output(ownStream(Deno.stdout));
export const stderr: Output = new Output(ownStream(Deno.stderr));

/** Shows control characters as escapes, so that text from elsewhere cannot act on the terminal. */
export function escapeControls(text: string): string {
  const names: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
    (control) => names[control] ?? `\\u{${control.codePointAt(0)!.toString(16)}}`,
  );
}

let commandPrefix = "dure";

/** Makes advice begin its commands as the user has to, such as with `dure --host box`. */
export function setCommandPrefix(prefix: string): void {
  commandPrefix = prefix;
}

/** `advice` with its commands, which follow a quote or a colon, as the user has to type them. */
export function asTyped(advice: string): string {
  return advice.replace(/(?<=^|"|: )dure(?= [a-z])/g, () => commandPrefix);
}

/** The first line gives the cause, and the others the next step. */
function report(label: string, message: string): void {
  const [cause, ...advice] = message.split("\n");
  stderr.line(`${label} ${[cause, ...advice.map(asTyped)].map(escapeControls).join("\n  ")}`);
}

export function reportError(message: string): void {
  report(stderr.style("red", "error:"), message);
}

export function reportWarning(message: string): void {
  report(stderr.style("yellow", "warning:"), message);
}

export function reportDetail(message: string): void {
  report(stderr.style("dim", "verbose:"), message);
}
