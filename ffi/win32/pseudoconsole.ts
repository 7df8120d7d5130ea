import {
  type ConsoleHostChoice,
  type ExitStatus,
  FORCED_EXIT_CODE,
  type InputState,
  type Launch,
  type Pseudoconsole,
  type PseudoconsoleBinding,
} from "../../src/ports/pseudoconsole.ts";
import { PRIMARY_ATTRIBUTES } from "../../src/screen/query.ts";
import { DureError } from "../../src/support/errors.ts";
import type { Size } from "../../src/support/size.ts";
import { kernel32 } from "./api.ts";
import { type BundledHost, bundledHost } from "./bundled_host.ts";
import { areDefaultCodePages, setCodePages } from "./code_pages.ts";
import { Operation } from "./completion_port.ts";
import { type ConsoleHost, startConsoleHost } from "./console_host.ts";
import { type Child, createSuspended, exitCodeOf } from "./create_process.ts";
import { overlay, userEnvironment } from "./environment.ts";
import { waitForExit } from "./exit_watch.ts";
import type { Handle } from "./handle.ts";
import { askInputWatcher } from "./input_watcher.ts";
import { createLifetimeJob, processCount, processIds, releaseJob } from "./job.ts";
import { explainLaunchFailure, planLaunch } from "./launch.ts";
import { isAnyRunnable } from "./process_table.ts";

/** PowerShell does not count: its editor draws suggestions, which a wait has to see settle. */
const PLAIN_SHELL = /\\cmd\.exe$/i;

export interface ConptyOptions {
  /** The command that calls `serveInputQuestions()`. Without it, the input state is unknown. */
  readonly inputWatcher?: () => readonly string[];
  /** The command that calls `setOwnCodePages()`. A launch with code pages needs it. */
  readonly codePageSetter?: () => readonly string[];
  /** The default is the one that this copy of dure carries. */
  readonly bundledHost?: () => BundledHost;
}

/** Runs apps on Windows pseudoconsoles (ConPTY), each in a job that ends its whole tree. */
export class ConptyBinding implements PseudoconsoleBinding {
  #options: ConptyOptions;

  constructor(options: ConptyOptions = {}) {
    this.#options = options;
  }

  /** False before Windows 10 version 1809. */
  static isAvailable(): boolean {
    return kernel32().CreatePseudoConsole !== null;
  }

  spawn(launch: Launch): Pseudoconsole {
    if (!ConptyBinding.isAvailable()) {
      throw new DureError(
        "This Windows has no pseudoconsoles\ndure needs Windows 10 version 1809 or Server 2019",
      );
    }
    const plan = planLaunch({ ...launch, environment: environmentOf(launch) });
    using rollback = new DisposableStack();
    const job = rollback.use(createLifetimeJob(launch.allowBreakaway ?? false));
    const host = rollback.adopt(
      startConsoleHost(launch, this.#options.bundledHost ?? bundledHost),
      (host) => void host.close(),
    );
    // Whether Ctrl+C is ignored is inherited, and our own launcher may have asked for that.
    kernel32().SetConsoleCtrlHandler(null, 0);
    try {
      const prepared = this.#prepare(host, launch, plan.image);
      const child = createSuspended({ ...plan, job, pseudoconsole: host.handle });
      if (prepared) prepared.then(child.resume, child.resume);
      else child.resume();
      rollback.move();
      return new Conpty(job, host, child, {
        inputWatcher: this.#options.inputWatcher,
        isPlainShell: PLAIN_SHELL.test(plan.image),
        spareDetached: launch.spareDetached ?? false,
      });
    } catch (error) {
      throw explainLaunchFailure(plan.image, error);
    }
  }

  /** Gives nothing if the console is ready for its app as it is. */
  #prepare(host: ConsoleHost, { codePages }: Launch, title: string): Promise<unknown> | undefined {
    if (!codePages || areDefaultCodePages(codePages)) return undefined;
    const command = this.#options.codePageSetter?.();
    if (!command) throw new DureError("This binding cannot set code pages");
    return setCodePages(command, codePages, { pseudoconsole: host.handle, title });
  }
}

function environmentOf({ environment, unset }: Launch): Launch["environment"] {
  if (!unset) return environment;
  const names = Object.fromEntries(unset.map((name) => [name, ""]));
  const entries = Object.entries(overlay(environment ?? userEnvironment(), names));
  return Object.fromEntries(entries.filter(([name]) => !Object.hasOwn(names, name)));
}

interface Traits extends Pick<ConptyOptions, "inputWatcher"> {
  readonly isPlainShell: boolean;
  readonly spareDetached: boolean;
}

class Conpty implements Pseudoconsole {
  readonly pid: number;
  readonly exited: Promise<ExitStatus>;
  readonly consoleHost: ConsoleHostChoice;
  #job: Handle;
  #host: ConsoleHost;
  #traits: Traits;
  #hasExited = false;
  #reads = 0;

  constructor(job: Handle, host: ConsoleHost, { pid, process }: Child, traits: Traits) {
    this.#traits = traits;
    this.#job = job;
    this.#host = host;
    this.pid = pid;
    this.consoleHost = host.choice;
    this.exited = waitForExit(process)
      .then(() => {
        this.#hasExited = true;
        return { code: exitCodeOf(process) };
      })
      .finally(() => process[Symbol.dispose]());
  }

  async read(): Promise<Uint8Array | null> {
    const chunk = await this.#host.read();
    this.#reads++;
    return chunk;
  }

  write(bytes: Uint8Array): Promise<void> {
    return this.#host.write(bytes);
  }

  isAlone(): boolean {
    return processCount(this.#job) === 1;
  }

  readsPlainLines(): boolean {
    return this.#traits.isPlainShell && this.isAlone();
  }

  async inputState(): Promise<InputState | undefined> {
    const command = this.#traits.inputWatcher?.();
    // Once the app has ended, its id may be another process's.
    return command && await askInputWatcher(command, () => this.#hasExited ? undefined : this.pid);
  }

  async isBusy(): Promise<boolean> {
    if (isAnyRunnable([this.#host.pid, ...processIds(this.#job)])) return true;
    // A read that has completed is ahead of us in the port's queue, and the second trip gives it
    // time to return. More output may be waiting behind it, so that counts as busy too.
    const before = this.#reads;
    const trip = new Operation("Waiting for the completion port", this.#job);
    await trip.requeue();
    await trip.requeue();
    return this.#reads !== before;
  }

  resize(size: Size): void {
    this.#host.resize(size);
  }

  async hangUp(): Promise<void> {
    const isSpared = this.#traits.spareDetached && this.#hasExited && this.#job.value !== 0n;
    if (isSpared) releaseJob(this.#job);
    else await this.#endTree();
    await this.#host.hangUp();
  }

  async close(): Promise<void> {
    const ended = this.#endTree();
    // A new host that still awaits this answer would take three seconds to close. To any other it
    // is typing, so the reader goes first: it would see the echo.
    this.#host.discardOutput();
    this.write(new TextEncoder().encode(PRIMARY_ATTRIBUTES)).catch(() => {});
    await ended;
    await this.#host.close();
  }

  /** The app goes before its console: the other way round, its status would be that of a hang-up. */
  async #endTree(): Promise<void> {
    if (this.#job.value !== 0n) kernel32().TerminateJobObject(this.#job.value, FORCED_EXIT_CODE);
    this.#job[Symbol.dispose]();
    await this.exited.catch(() => {});
  }
}
