// What to tell people who type the commands of tmux, screen or zellij. Those that mean the same in
// dure are aliases in the command table instead.

const NO_PANES = 'dure has no windows or panes. Start another session with "dure run", and move ' +
  'between them with "dure switch"';

const EQUIVALENTS: Readonly<Record<string, string>> = {
  "start": "run",
  "stop": "kill",
  "rm": "kill",
  "delete-session": "kill",
  "kill-server": "kill --all",
  "kill-all-sessions": "kill --all",
  "has": "list --json",
  "has-session": "list --json",
  "choose-tree": "switch",
  "send-keys": "send SESSION TEXT --key KEY",
  "capture-pane": "peek",
  "pipe-pane": "run --log FILE",
  "wait-for": "wait",
  "resize-window": "resize",
  "respawn-pane": "restart",
  "-r": "resume",
  "-x": "resume --share",
  "-ls": "list",
  "-S": "run --name NAME",
};

/** The next step for somebody who has typed `word` in place of a command, if it is a known one. */
export function adviceForWord(word: string): string | undefined {
  if (Object.hasOwn(EQUIVALENTS, word)) return `Did you mean "dure ${EQUIVALENTS[word]}"?`;
  return /-(pane|window|layout)s?$|^(neww|splitw?)$/.test(word) ? NO_PANES : undefined;
}
