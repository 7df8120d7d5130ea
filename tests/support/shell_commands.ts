// Seeded commands for real shells. Each leaves a file just before it prints the word that is waited
// for, so a wait that ends while the file is missing has ended early.

import * as fc from "fast-check";
import { quoteCommand } from "../../src/support/quote.ts";
import { DENO_RUN, SHELL } from "./dure.ts";

export const WORD = "FINISHED";

const PREDICTING = "function prompt { 'ps> ' }; Set-PSReadLineOption -HistorySaveStyle " +
  "SaveNothing -PredictionSource History -PredictionViewStyle ";

/** How each shell spells the parts of a command. `program` is the path of the shell itself. */
export const SHELLS = {
  cmd: {
    command: () => SHELL,
    prompt: "^>$",
    joint: " & ",
    note: (text) => `set "note=${text}"`,
    sleep: (ms) => `${quoteCommand(DENO_RUN)} sleep.js ${ms}`,
    mark: () => "echo x>>ran",
    say: (text) => `echo ${text}`,
    clear: "cls",
    // With nothing to complete, the console's line editor keeps a Tab as it is.
    tabbed: 'set "tab=a\tb"',
  },
  pwsh: {
    command: (program, index) => [
      ...[program, "-NoLogo", "-NoProfile", "-NoExit", "-Command"],
      PREDICTING + (index % 2 ? "ListView" : "InlineView"),
    ],
    prompt: "^ps>$",
    joint: "; ",
    note: (text) => `$note = '${text}'`,
    sleep: (ms) => `Start-Sleep -Milliseconds ${ms}`,
    mark: () => "Add-Content ran x",
    say: (text) => `echo ${text}`,
    clear: "cls",
    tabbed: "$tab = Get-Rando\t",
  },
  python: {
    command: (program) => [program, "-q"],
    prompt: "^>>>$",
    joint: "; ",
    note: (text) => `note = '${text}'`,
    sleep: (ms) => `__import__('time').sleep(${ms / 1000})`,
    mark: () => "_ = open('ran', 'ab', 0).write(b'x\\n')",
    say: (text) => `print('${text}')`,
    clear: "_ = __import__('os').system('cls')",
    tabbed: "tab = Ellips\t",
  },
};

export const SLEEP_SCRIPT = "setTimeout(() => {}, Number(Deno.args[0]));\n";

const rarely = (times) => fc.nat(times - 1).map((number) => number === 0);

const PLAN = fc.record({
  /** Sets the length: none, a wrapped line, or a line taller than the screen. */
  words: fc.constantFrom(0, 0, 0, 3, 20, 20, 190),
  nonAscii: fc.constantFrom("", "", "→", "é", "日本語", "😀"),
  hasTab: rarely(5),
  sleepMs: fc.constantFrom(0, 0, 400, 800),
  lines: fc.constantFrom(1, 1, 1, 2, 3),
  enter: fc.constantFrom("key", "key", "line end"),
  until: fc.constantFrom("word", "word", "prompt"),
  clearsFirst: rarely(8),
  repeats: rarely(5),
  /** What the shell is doing when the command is typed. */
  state: fc.constantFrom(...Array(16).fill("ready"), "busy", "busy", "busy", "starting"),
});

/** `count` commands, each with the text to send and how and when to send it. */
export async function commandsFor(shell, count, seed) {
  let previous;
  const plans = await fc.sample(PLAN, { seed, numRuns: count, unbiased: true });
  return plans.map((plan, index) => {
    const filler = Array.from({ length: plan.words }, (_, at) => `w${index}n${at}`).join(" ");
    const parts = [
      shell.note(`${plan.nonAscii} ${WORD} ${filler}`),
      ...plan.hasTab ? [shell.tabbed] : [],
      ...plan.sleepMs ? [shell.sleep(plan.sleepMs)] : [],
      shell.mark(),
      shell.say(WORD),
    ];
    // Earlier lines print the word too, and bring back the prompt.
    const earlier = [shell.say(`${WORD}${index}`), shell.sleep(900)].slice(0, plan.lines - 1);
    const text = [...earlier, parts.join(shell.joint)].join("\n");
    previous = plan.repeats && previous ? previous : text;
    return { ...plan, text: previous };
  });
}
