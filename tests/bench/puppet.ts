import { kernel32 } from "../../ffi/win32/api.ts";
import { Handle } from "../../ffi/win32/handle.ts";
import { Pipe, randomPipeName } from "../../ffi/win32/pipe.ts";
import { appCommand } from "./contenders.ts";
import { inTime } from "./measure.ts";

const PROCESS_TERMINATE = 1;
/** Latin Extended-A, which no flood and no escape sequence holds. */
const SIGNALS = { first: 0x100, count: 128 };

/** Our end of apps/puppet.js. Whoever makes one starts its `command`. */
export class Puppet {
  #pipeName = randomPipeName("dure-bench");
  #pipe = Pipe.create(this.#pipeName, { first: true, single: true });
  #signalled = 0;
  #process;
  command = appCommand("puppet.js", this.#pipeName);

  async started() {
    await inTime("the app to start", this.#pipe.connected());
    const process = kernel32().OpenProcess(PROCESS_TERMINATE, 0, await this.order("pid"));
    this.#process = new Handle("OpenProcess", process);
  }

  /**
   * Characters for the app to show when it has done something. Each is a single cell, so that it
   * comes through whole however the screen is repainted.
   */
  signals(length = 1) {
    const next = () => SIGNALS.first + this.#signalled++ % SIGNALS.count;
    return String.fromCharCode(...Array.from({ length }, next));
  }

  /** Gives the order's result once the app has carried it out. */
  async order(...order) {
    await this.#pipe.write(new TextEncoder().encode(JSON.stringify(order)));
    const reply = await inTime(`the app to ${order[0]}`, this.#pipe.read());
    if (!reply) throw new Error("The app has ended");
    return JSON.parse(new TextDecoder().decode(reply));
  }

  /** Carries out an order while `action` runs, and gives what that gives. */
  async during(order, action) {
    const [, result] = await Promise.all([this.order(...order), action()]);
    return result;
  }

  async [Symbol.asyncDispose]() {
    // In the middle of an order it would not notice the pipe close, and its keeper would live on.
    using process = this.#process;
    if (process) kernel32().TerminateProcess(process.value, 0);
    await this.#pipe.close();
  }
}
