// What is compared, and how each is started.

import { join } from "@std/path";
import { RUNTIME_FLAGS } from "../../cli/roles/own_command.ts";
import { DEFAULT_SETTINGS } from "../../src/session/store/settings.ts";
import { DENO_RUN, DURE, projectPath } from "../support/dure.ts";
import { hostCommand, linuxPath, linuxPtyBinding, SSH_FOLDER } from "../support/ssh_clients.ts";

/** dure.exe has no code cache, so it parses its code at every start. */
export const UNCACHED_DURE = DURE.length > 1 ? DURE.toSpliced(2, 0, "--no-code-cache") : DURE;

export function appCommand(name, ...args) {
  return [...DENO_RUN, "--allow-all", projectPath(`tests/bench/apps/${name}`), ...args];
}

/** A script under the same flags as dure's bundle. */
export function likeDure(name) {
  return [
    ...DENO_RUN,
    "--no-code-cache",
    ...RUNTIME_FLAGS,
    projectPath(`tests/bench/apps/${name}`),
  ];
}

/**
 * The ways to run an app on a terminal, each with its state in `folder`. `run` gives the command
 * for a new session, and the other functions the commands that a keeper has for one.
 */
export function keepers(flags, folder) {
  const all = [
    { name: "bare", relaysAll: true, run: (app) => app },
    {
      name: "dure",
      relaysAll: true,
      run: (app, session) => [...UNCACHED_DURE, "run", "--name", session, "--", ...app],
      list: () => [...UNCACHED_DURE, "list"],
      send: (session, text) => [...UNCACHED_DURE, "send", session, text],
      peek: (session) => [...UNCACHED_DURE, "peek", session],
    },
  ];
  if (flags["rust-dure"]) all.push(rustDure(flags["rust-dure"], folder));
  if (flags.psmux) all.push(psmux(flags.psmux, folder));
  return all;
}

const withSingleReturns = (output) => output.replaceAll("\r\r\n", "\r\n");

/**
 * The same keeper from a Linux terminal, through the rig's SSH server. dure uses `--host`. The others
 * run in a login with a terminal, and so on the system's console host, as they do under Windows' sshd.
 */
export function overSsh(keeper, sshArgs = []) {
  const remote = { ...keeper, binding: linuxPtyBinding };
  if (keeper.name === "dure") {
    const dure = [...hostCommand("linux"), ...sshArgs.map((arg) => `--ssh-arg=${arg}`)];
    return {
      ...remote,
      skipsHost: true,
      // Linux's terminal driver adds a return to each line feed, so a lone one is sent as VT.
      asPrinted: (output) => withSingleReturns(output).replaceAll("\v", "\n"),
      run: (app, session) => [...dure, "run", "--name", session, "--", ...app],
    };
  }
  const variables = Object.entries(keeper.variables ?? {}).map((entry) => entry.join("="));
  const win = ["env", ...variables, linuxPath("tests/winrig/win")];
  return { ...remote, run: (...given) => sshLogin([...win, ...keeper.run(...given)], sshArgs) };
}

/** Runs a Linux command in a login with a terminal. */
export function sshLogin(command, sshArgs) {
  const line = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  return ["ssh", `-F${SSH_FOLDER}/ssh_config`, ...sshArgs, "-t", "-enone", "rig", line];
}

/** It has `--store-root` only if built with its feature `private-test-util`. */
function rustDure(exe, folder) {
  const command = [exe, "--store-root", join(folder, "rust-dure")];
  return {
    name: "rust-dure",
    // Its console adds a carriage return when a write begins with the line feed of a pair.
    asPrinted: withSingleReturns,
    relaysAll: true,
    run: (app) => [...command, "run", "--", ...app],
    list: () => [...command, "list"],
  };
}

function psmux(exe, folder) {
  // The same screen and history as the others have.
  const config = join(folder, "psmux.conf");
  const history = DEFAULT_SETTINGS.scrollback;
  Deno.writeTextFileSync(config, `set -g status off\nset -g history-limit ${history}\n`);
  return {
    name: "psmux",
    relaysAll: false,
    variables: {
      PSMUX_CONFIG_FILE: config,
      PSMUX_DATA_DIR: join(folder, "psmux"),
      // Its spare shells would start during the others' turns, and outlive the run.
      PSMUX_NO_WARM: "1",
    },
    run: (app, session) => [exe, "new-session", "-s", session, "--", ...app],
    list: () => [exe, "list-sessions"],
    send: (session, text) => [exe, "send-keys", "-t", session, text],
    peek: (session) => [exe, "capture-pane", "-p", "-t", session],
  };
}

/** The libraries that drive an app, each behind a script of drivers/. */
export function drivers(flags) {
  const path = (name) => projectPath(`tests/bench/drivers/${name}`);
  const peers = ["termverify", "tui-test"].filter((name) => flags[name]);
  return [
    { name: "dure", command: [Deno.execPath(), "run", "-A", "--quiet", path("dure.ts")] },
    ...peers.map((name) => ({
      name,
      command: [flags.python, path("peers.py"), name, flags[name]],
    })),
  ];
}
