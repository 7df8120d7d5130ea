// deno-lint-ignore-file no-control-regex
import { concatBytes } from "../../src/support/bytes.ts";

const STATE = [
  ...["cursor_x", "cursor_y", "cursor_flag", "scroll_region_upper", "scroll_region_lower"],
  ...["alternate_on", "insert_flag", "origin_flag", "wrap_flag", "keypad_flag"],
  ...["keypad_cursor_flag", "mouse_standard_flag", "mouse_button_flag", "mouse_all_flag"],
  ...["mouse_sgr_flag", "mouse_utf8_flag", "pane_tabs", "pane_title"],
];

/** Cancels any unfinished sequence, then sets the pane's path, by which tmux shows it has read all. */
const END = new TextEncoder().encode("\x18\x1b\\\x1b]7;end\x07");
const DEADLINE_MS = 60_000;

/** A capture stops at a row's last written cell, so this shows up erased cells that have a colour. */
const MARK_RIGHT_EDGE = new TextEncoder().encode(
  `\x18\x1b\\\x1b[?6l\x1b[m${
    Array.from({ length: 24 }, (_, row) => `\x1b[${row + 1};80H|`).join("")
  }`,
);

/** What an 80x24 tmux pane holds after each of the outputs. */
export async function showInTmux(outputs) {
  const panes = await capture([
    ...outputs,
    ...outputs.map((o) => concatBytes([o, MARK_RIGHT_EDGE])),
  ]);
  return outputs.map((_, i) => ({ ...panes[i], markedRows: panes[outputs.length + i].rows }));
}

async function capture(outputs) {
  const folder = await Deno.makeTempDir();
  const tmux = async (commands) => {
    const args = ["-u", "-S", "socket", "-f", "/dev/null", ...commands.flatMap((c) => [...c, ";"])];
    const { success, stdout, stderr } = await new Deno.Command("tmux", { args, cwd: folder })
      .output();
    if (!success) throw new Error(`tmux failed: ${new TextDecoder().decode(stderr)}`);
    return new TextDecoder().decode(stdout);
  };
  try {
    outputs.forEach((output, i) =>
      Deno.writeFileSync(`${folder}/${i}`, concatBytes([output, END]))
    );
    await tmux(outputs.map((_, i) => [
      ...["new-session", "-d", "-s", `s${i}`, "-x", "80", "-y", "24"],
      `stty raw -echo && cat ${i} && exec cat >/dev/null`,
    ]));
    const deadline = Date.now() + DEADLINE_MS;
    while (
      await tmux([["list-panes", "-a", "-F", "#{pane_path}"]]) !== "end\n".repeat(outputs.length)
    ) {
      if (Date.now() > deadline) throw new Error("tmux did not read all of the output");
    }
    const panes = [];
    for (const i of outputs.keys()) {
      const target = ["-p", "-t", `s${i}:`];
      const report = await tmux([
        [
          "display-message",
          ...target,
          `${STATE.map((name) => `${name}=#{${name}}`).join("\n")}\n\f`,
        ],
        ["capture-pane", ...target, "-S", "-", "-e", "-N"],
        ["display-message", ...target, "\f"],
        ["capture-pane", ...target, "-S", "-", "-J"],
      ]);
      const [state, styled, joined] = report.split("\f\n");
      panes.push({
        state: state.trim().split("\n"),
        rows: describeRows(styled),
        lines: joined.split("\n").map((line) => line.trimEnd()),
      });
    }
    return panes;
  } finally {
    // A server that never started must not hide the reason.
    await tmux([["kill-server"]]).catch(() => {});
    await Deno.remove(folder, { recursive: true });
  }
}

/**
 * Rewrites a styled capture so that each run of text names its whole style. tmux gives only the
 * changes, and as many trailing blanks as it happens to have allocated.
 */
function describeRows(styled) {
  let style = {};
  return styled.split("\n").map((row) => {
    let described = "", previous = "";
    for (const [, parameters, text] of row.matchAll(/\x1b\[([\d;:]*)m|([^\x1b]+)/g)) {
      if (text === undefined) {
        style = applySgr(style, parameters);
        continue;
      }
      const name = Object.values(style).filter(Boolean).sort().join(" ");
      described += (name === previous ? "" : `«${previous = name}»`) + text;
    }
    return described.replace(/(«(4\d[\d;]*|10\d)?»| )*$/, "");
  });
}

function applySgr(style, parameters) {
  for (const [code] of parameters.matchAll(/[345]8;(?:5;\d+|2;\d+;\d+;\d+)|[\d:]+/g)) {
    const slot = /^(3\d|9\d)\b/.test(code)
      ? "fg"
      : /^(4\d|10\d)\b/.test(code)
      ? "bg"
      : parseInt(code);
    style = code === "0" ? {} : { ...style, [slot]: code === "39" || code === "49" ? "" : code };
  }
  return style;
}
