import { RestartableTimer } from "../../ports/clock.ts";
import type { ConsoleHostKind } from "../../ports/pseudoconsole.ts";
import { DureError, TimeoutError } from "../../support/errors.ts";
import { markParameter } from "../../terminal/mark_filter.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import { CommandOutput } from "./command_output.ts";
import type { Dialect } from "./dialect.ts";
import { Call, Patience } from "./patience.ts";
import { halfTypedLine, lacking, onSystemHost } from "./refusals.ts";

/** A line that is still on the screen is streamed once it has been the same for this long. */
export const STEADY_LINE_MS = 150;

export interface ShellRequest {
  readonly command: string;
  readonly timeoutMs?: number;
  /** Whether lines are given while they are on the screen, where the command may yet rewrite them. */
  readonly isLive?: boolean;
  /** Withdraws the caller. A command that has been entered runs on. */
  readonly signal?: AbortSignal;
  /** Takes the output. While its promise is open, no more than a bounded amount is gathered. */
  onOutput(text: string): Promise<unknown> | void;
}

export interface ShellResult {
  readonly outcome: "finished" | "timeout" | "exited";
  /** Absent after a timeout, and if the shell could not be asked. */
  readonly exitCode?: number;
  readonly cursor: number;
  readonly firstLine?: number;
  readonly directory?: string;
}

/** Runs commands in a shell that reports its prompts, one at a time. */
export class Shell {
  #terminal: Terminal;
  #dialect: Dialect;
  /** Why no command can be run. */
  #obstacle: DureError | undefined;
  /** Settles when the last caller so far has stopped waiting. */
  #lastCaller: Promise<unknown> = Promise.resolve();

  constructor(terminal: Terminal, dialect: Dialect, consoleHost?: ConsoleHostKind) {
    this.#terminal = terminal;
    this.#dialect = dialect;
    const isOnSystemHost = consoleHost === "system";
    if (isOnSystemHost) this.#obstacle = onSystemHost();
    terminal.prompts.marks.add((mark) => {
      if (mark.kind !== "A" || isOnSystemHost) return;
      const what = markParameter(mark, "lacks");
      this.#obstacle = what === undefined ? undefined : lacking(what);
    });
    terminal.requests.add(({ until = [] }) => {
      if (this.#obstacle && until.some((each) => typeof each === "object" && "prompt" in each)) {
        throw this.#obstacle;
      }
    });
  }

  /**
   * The model must be ready.
   *
   * @throws {DureError} If the shell cannot take the command. A {@link TimeoutError} says that the
   * time ran out before it could.
   */
  async exec(request: ShellRequest): Promise<ShellResult> {
    const { command, timeoutMs, signal } = request;
    const { clock, model, prompts } = this.#terminal;
    const enter = this.#dialect.prepare(command);
    using scope = new DisposableStack();
    const call = new Call(this.#terminal, scope, signal);
    if (timeoutMs !== undefined) scope.use(clock.after(timeoutMs, () => call.timeOut()));

    const earlier = this.#lastCaller;
    const left = new Promise<void>((resolve) => scope.defer(resolve));
    this.#lastCaller = earlier.then(() => left);
    let isTurn = false;
    earlier.then(() => (isTurn = true, call.wake()));
    while (!isTurn && !call.isLate) await call.next();
    for (const patience = new Patience(this.#terminal, call); !(isTurn && this.#isFree());) {
      if (call.isLate) {
        const message = `Timed out after ${
          timeoutMs! / 1000
        } s, before the shell could take the command`;
        throw new TimeoutError(message, model.screen.text());
      }
      await patience.wait();
    }
    if (prompts.hasTypedText()) throw halfTypedLine(this.#terminal);

    const output = scope.use(new CommandOutput(this.#terminal));
    prompts.claimFor(command);
    return await this.#deliver(this.#run(enter, output), output, call, request);
  }

  #isFree(): boolean {
    const { prompts, isRunning, status } = this.#terminal;
    if (this.#obstacle) throw this.#obstacle;
    if (!isRunning) {
      throw new DureError(
        `The shell has exited with status ${status?.code}\nStart another with "dure shell"`,
      );
    }
    return prompts.isAtPrompt && prompts.claim === undefined;
  }

  /** Follows the command to its end, whether or not its caller stays. */
  async #run(enter: ReturnType<Dialect["prepare"]>, output: CommandOutput): Promise<Ending> {
    const terminal = this.#terminal;
    using scope = new DisposableStack();
    const interrupted = new Promise<Ending>((resolve, reject) => {
      scope.use(terminal.exits.add(() => {
        output.end();
        resolve({ outcome: "exited", exitCode: terminal.status!.code });
      }));
      scope.use(terminal.failures.add(reject));
      scope.use(terminal.model.failures.add(reject));
    });
    const finished = enter({ terminal, output, scope }).then(
      (exitCode): Ending => ({ outcome: "finished", exitCode }),
      // A write fails if the shell has just ended, and the exit is then what to report.
      (error) => terminal.isRunning ? Promise.reject(error) : interrupted,
    );
    let ending: Ending | undefined;
    try {
      return ending = await Promise.race([finished, interrupted]);
    } finally {
      if (terminal.prompts.claim !== undefined) terminal.prompts.endCommand(ending?.exitCode);
    }
  }

  async #deliver(
    running: Promise<Ending>,
    output: CommandOutput,
    call: Call,
    { isLive, onOutput }: ShellRequest,
  ): Promise<ShellResult> {
    let hasEnded = false;
    running.catch(() => {}).then(() => (hasEnded = true, call.wake()));
    output.arrivals.add(() => call.wake());
    using steady: RestartableTimer = new RestartableTimer(this.#terminal.clock, () => {
      output.flush({ onlySteady: true });
      steady.restart(STEADY_LINE_MS);
    });
    if (isLive) steady.restart(STEADY_LINE_MS);

    while (!hasEnded && !call.isLate) {
      const text = output.take();
      await (text === "" ? call.next() : onOutput(text));
      call.throwIfWithdrawn();
    }
    const ending: Ending = hasEnded ? await running : { outcome: "timeout" };
    if (ending.outcome === "timeout") output.flush();
    const { cursor, firstLine, directory = this.#terminal.model.screen.directory?.path } = output;
    const rest = output.take();
    output[Symbol.dispose]();
    if (rest !== "") await onOutput(rest);
    return { ...ending, cursor, firstLine, directory };
  }
}

type Ending = Pick<ShellResult, "outcome" | "exitCode">;
