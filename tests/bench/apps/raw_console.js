// The console through blocking calls, as a native app uses it. Deno's own streams would add a
// thread hop to every key, which would hide the cost of whatever is being measured.

const { symbols: api } = Deno.dlopen("kernel32.dll", {
  GetStdHandle: { result: "usize", parameters: ["i32"] },
  SetConsoleMode: { result: "i32", parameters: ["usize", "u32"] },
  GetNumberOfConsoleInputEvents: { result: "i32", parameters: ["usize", "buffer"] },
  ReadConsoleInputW: { result: "i32", parameters: ["usize", "buffer", "u32", "buffer"] },
  WriteConsoleW: { result: "i32", parameters: ["usize", "buffer", "u32", "buffer", "buffer"] },
});

const VT_INPUT = 0x200;
const VT_OUTPUT = 0x1 | 0x2 | 0x4 | 0x8;
/** An INPUT_RECORD, in 16-bit units. */
const RECORD = { size: 10, down: 2, char: 7 };
const KEY_EVENT = 1;
const RECORDS_PER_READ = 4096;

const input = api.GetStdHandle(-10);
const output = api.GetStdHandle(-11);
const count = new Uint32Array(new ArrayBuffer(4));
const records = new Uint16Array(RECORDS_PER_READ * RECORD.size);
api.SetConsoleMode(input, VT_INPUT);
api.SetConsoleMode(output, VT_OUTPUT);

/** Text in the form that {@link write} takes, so that it can be made before the clock starts. */
export function units(text) {
  const result = new Uint16Array(text.length);
  for (let i = 0; i < text.length; i++) result[i] = text.charCodeAt(i);
  return result;
}

export function write(units) {
  if (!api.WriteConsoleW(output, units, units.length, count, null)) Deno.exit(1);
}

export function hasInput() {
  return api.GetNumberOfConsoleInputEvents(input, count) && count[0] > 0;
}

/** Waits for input, and gives the characters among it. There may be none. */
export function read() {
  if (!api.ReadConsoleInputW(input, records, RECORDS_PER_READ, count)) Deno.exit(1);
  let text = "";
  for (let at = 0; at < count[0] * RECORD.size; at += RECORD.size) {
    const char = records[at] === KEY_EVENT && records[at + RECORD.down] &&
      records[at + RECORD.char];
    if (char) text += String.fromCharCode(char);
  }
  return text;
}
