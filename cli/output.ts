// Standard output and standard error. Writes are synchronous, so none is lost at exit.

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;

export class Output {
  #stream: typeof Deno.stdout | typeof Deno.stderr;
  #isTerminal: boolean | undefined;

  constructor(stream: typeof Deno.stdout | typeof Deno.stderr) {
    this.#stream = stream;
  }

  get isTerminal(): boolean {
    return this.#isTerminal ??= this.#stream.isTerminal();
  }

  /** `text` in a style on a console, and as it is in a file, in a pipe or under `NO_COLOR`. */
  style(style: keyof typeof STYLES, text: string): string {
    return this.isTerminal && !Deno.noColor ? `\x1b[${STYLES[style]}m${text}\x1b[m` : text;
  }

  /** False if nobody reads it any more, as after `| head`, which is no fault of ours. */
  write(text: string): boolean {
    try {
      const bytes = new TextEncoder().encode(text);
      for (let at = 0; at < bytes.length;) at += this.#stream.writeSync(bytes.subarray(at));
      return true;
    } catch (error) {
      if (error instanceof Deno.errors.BrokenPipe || this === stderr) return false;
      throw error;
    }
  }

  line(text = ""): boolean {
    return this.write(`${text}\n`);
  }
}

export const stdout: Output = new Output(Deno.stdout);
export const stderr: Output = new Output(Deno.stderr);

/** Shows control characters as escapes, so that text from elsewhere cannot act on the terminal. */
export function escapeControls(text: string): string {
  const names: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
    (control) => names[control] ?? `\\u{${control.codePointAt(0)!.toString(16)}}`,
  );
}

function report(label: string, message: string): void {
  stderr.line(`${label} ${message.split("\n").map(escapeControls).join("\n  ")}`);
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
