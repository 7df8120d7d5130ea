import { encodePaste } from "../../keys/encode.ts";
import { type Dialect, followCommand } from "./dialect.ts";
import { notInteractive } from "./refusals.ts";

const SETUP_VARIABLE = "DURE_SHELL_SETUP";
const LOGIN_FLAGS = ["--login", "-l", "-il", "-li"];
const OTHER_FLAGS = ["-i", "--norc", "--noprofile"];

/** Words and spaces that can be neither incomplete nor changed by the line editor. */
const PLAIN_COMMAND =
  /^(?!(if|then|el(if|se)|fi|for|while|until|do|done|case|esac|in|select|function|coproc)\b)\w[\w ./:=,+@-]*$/;

export const bash: Dialect = {
  countsPrompts: true,

  checkArguments(flags) {
    const wrong = flags.find((flag) => ![...LOGIN_FLAGS, ...OTHER_FLAGS].includes(flag));
    if (wrong !== undefined) throw notInteractive(wrong);
  },

  launch([program, ...flags], secret) {
    // A login shell would ignore --rcfile, so the script reads the files that it would have.
    const start = `exec "$BASH" --rcfile <(printf %s "$${SETUP_VARIABLE}") -i`;
    return {
      command: [program, "-c", start],
      variables: { [SETUP_VARIABLE]: startupFiles(flags) + hooks(secret) },
    };
  },

  prepare: (command) => async (run) => {
    const { prompts, model } = run.terminal;
    // For a line that bash rejects without marking its start.
    run.output.begin({ skippedLines: 1 });
    const status = followCommand(run);
    const line = encodePaste(oneLine(command), model.screen.modes);
    await prompts.write(`${line}\r`, { entersLine: true });
    return await status;
  },
};

/** As one command in ASCII, which has one status, and which history expansion leaves alone. */
function oneLine(command: string): string {
  if (PLAIN_COMMAND.test(command)) return command;
  if (/^[ -&(-~]*$/.test(command)) return `eval -- '${command}'`;
  const escaped = command.replace(
    /[^ -~]|[!'\\]/gu,
    (character) =>
      character === "\n"
        ? "\\n"
        : new TextEncoder().encode(character).toHex().replace(/../g, "\\x$&"),
  );
  return `eval -- $'${escaped}'`;
}

function startupFiles(flags: readonly string[]): string {
  const unset = `unset ${SETUP_VARIABLE}\n`;
  if (!flags.some((flag) => LOGIN_FLAGS.includes(flag))) {
    return unset + (flags.includes("--norc") ? "" : "[ -r ~/.bashrc ] && . ~/.bashrc\n");
  }
  return unset + (flags.includes("--noprofile") ? "" : `
[ -r /etc/profile ] && . /etc/profile
for __dure_file in ~/.bash_profile ~/.bash_login ~/.profile; do
  [ -r "$__dure_file" ] && { . "$__dure_file"; break; }
done
`);
}

/**
 * Each element of PROMPT_COMMAND sees the command's own `$?`. The first reports the end, before the
 * user's elements can print. A later assignment would replace it, so the last one does so too.
 */
function hooks(secret: string): string {
  const mark = (text: string, number = "$__dure_count") =>
    String.raw`\e]133;${text};dure=${secret};n=${number}\a`;
  return String.raw`
__dure_count=0 __dure_ended= __dure_pwd=
__dure_start='\[${mark("A")}\]' __dure_finish='\[${mark("B")}\]' __dure_run='${mark("C")}'
__dure_end() {
  local status="$?"
  [ -n "$__dure_ended" ] && return
  __dure_ended=1
  [ "$PWD" = "$__dure_pwd" ] || { __dure_pwd=$PWD; __dure_path=$(pwd -W || pwd); }
  printf '\e]9;9;%s\a' "$__dure_path" >/dev/tty
  ((++__dure_count == 1)) || printf '${mark("D;%s", "%s")}' "$status" "$__dure_count" >/dev/tty
}
__dure_prompt() {
  __dure_end
  __dure_ended=
  # Only if need be: after some syntax errors, bash 5.2 still uses the memory of the old values.
  [[ \${PS0-} == *"$__dure_run" ]] || PS0=\${PS0:+\${PS0//"$__dure_run"}}$__dure_run
  [[ $PS1 == "$__dure_start"*"$__dure_finish" ]] && return
  PS1=\${PS1//"$__dure_start"}
  PS1=$__dure_start\${PS1//"$__dure_finish"}$__dure_finish
}
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
  PROMPT_COMMAND=('{ __dure_end; } 2>/dev/null' "\${PROMPT_COMMAND[@]}" '{ __dure_prompt; } 2>/dev/null')
else
  printf '${mark("A;lacks=version 5.1")}'
fi
`.replaceAll("\\${", "${");
}
