import { inTime } from "./measure.ts";

/** Our end of a script of drivers/, which times its library from the inside. */
export class Driver {
  #child;
  #orders;
  #replies;
  #errors;

  constructor({ name, command: [program, ...args] }, cwd) {
    this.name = name;
    const stdio = { stdin: "piped", stdout: "piped", stderr: "piped" };
    this.#child = new Deno.Command(program, { args, cwd, ...stdio }).spawn();
    this.#orders = this.#child.stdin.getWriter();
    this.#replies = this.#child.stdout.pipeThrough(new TextDecoderStream()).getReader();
    this.#errors = new Response(this.#child.stderr).text();
  }

  /** The milliseconds that the order took. */
  async time(...order) {
    // If the script has ended, what it said is of more use than a broken pipe.
    await this.#orders.write(new TextEncoder().encode(`${JSON.stringify(order)}\n`)).catch(
      () => {},
    );
    let reply = "";
    while (!reply.endsWith("\n")) {
      const { value, done } = await inTime(`${this.name} to ${order[0]}`, this.#replies.read());
      if (done) throw new Error(await this.#errors);
      reply += value;
    }
    return Number(reply);
  }

  [Symbol.asyncDispose]() {
    return this.#child[Symbol.asyncDispose]();
  }
}
