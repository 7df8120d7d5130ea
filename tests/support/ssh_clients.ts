// Both clients of `--host`, for tests that run on the rig under tests/winrig/sshd.

import { startWindowsChild } from "../../ffi/win32/child_process.ts";
import { encodeFrame } from "../../src/session/protocol/frames.ts";

/** The server's folder, as Linux names it. */
export const SSH_FOLDER = Deno.env.get("DURE_TEST_SSH");

/** A file of the project, as Linux names it. */
export const linuxPath = (path) =>
  decodeURI(new URL(`../../${path}`, import.meta.url).pathname).slice(3);

/** `dure --host` for the rig's server. For Linux, it has no permission but to run ssh. */
export function hostCommand(client, windowsDure) {
  const linuxDure = [
    ...[`${SSH_FOLDER}/deno`, "run", "--quiet", "--no-config", "--no-prompt", "--allow-run=ssh"],
    `--allow-read=${linuxPath("dist")}`,
    linuxPath("dist/dure.js"),
  ];
  const dure = client === "linux" ? linuxDure : windowsDure;
  return [...dure, "--host", "rig", `--ssh-arg=-F${SSH_FOLDER}/ssh_config`];
}

/** Gives a test on Windows a Linux command on a pty, which linux_pty.ts holds. */
export const linuxPtyBinding = {
  spawn({ command, variables, size }) {
    const child = startWindowsChild([
      ...["env", ...Object.entries(variables).map((entry) => entry.join("="))],
      ...[linuxPath("tests/winrig/deno"), "run", "--quiet", "--no-lock", "-A"],
      ...[linuxPath("tests/support/linux_pty.ts"), JSON.stringify({ command, size })],
    ]);
    return {
      exited: child.exited.then((code) => ({ code })),
      read: child.read,
      write: (body) => child.write(encodeFrame({ kind: 0, body })),
      resize(size) {
        const body = new TextEncoder().encode(JSON.stringify(size));
        child.write(encodeFrame({ kind: 1, body })).catch(() => {});
      },
      hangUp: () => Promise.resolve(),
      close: () => child.close().then(() => child.exited),
    };
  },
};
