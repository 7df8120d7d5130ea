// puppet.js PIPE: a console app that does what a named pipe tells it, and ends with that pipe.
// Orders bypass the console, so they reach it alike under every keeper, attached or not.

import { hasInput, read, units, write } from "./raw_console.js";

let writes = [];

const ORDERS = {
  pid: () => Deno.pid,

  show: (text) => write(units(text)),

  load(file) {
    writes = JSON.parse(Deno.readTextFileSync(file)).map(units);
  },

  flood(signal) {
    writes.forEach(write);
    write(units(signal));
  },

  /** Answers each key with the next signal. */
  echo(signals) {
    for (let next = 0; next < signals.length;) {
      for (const _key of read()) write(units(`\r${signals[next++]}`));
    }
  },

  /** Floods until the last signal. Every line bears the newest one, so that a repaint has it too. */
  echoInFlood(signals, line) {
    for (let next = 0, shown, block; next < signals.length - 1;) {
      if (hasInput()) next += read().length;
      if (shown !== next) block = units(`${signals[shown = next]} ${line}\r\n`.repeat(20));
      write(block);
    }
  },

  /** Reads up to a full stop, and gives whether that input is what the file holds. */
  receive(file, ready) {
    const expected = Deno.readTextFileSync(file);
    write(units(ready));
    let text = "";
    for (let piece = ""; !piece.includes("."); text += piece) piece = read();
    return text === expected;
  },

  /** Acts as a shell. */
  run([program, ...args]) {
    const stdio = { stdin: "inherit", stdout: "inherit", stderr: "inherit" };
    return new Deno.Command(program, { args, ...stdio }).outputSync().code;
  },
};

const pipe = Deno.openSync(Deno.args[0], { read: true, write: true });
const buffer = new Uint8Array(65_536);
for (let length; (length = pipe.readSync(buffer));) {
  const [order, ...args] = JSON.parse(new TextDecoder().decode(buffer.subarray(0, length)));
  pipe.writeSync(new TextEncoder().encode(JSON.stringify(ORDERS[order](...args) ?? null)));
}
