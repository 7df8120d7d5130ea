// Tells from ssh's status and words why dure did not start on the other machine.

import { DureError } from "../../support/errors.ts";
import type { SshTarget } from "./ssh_command.ts";
import { FAR_END_ROLE } from "./wire.ts";

/** The other machine was not reached, or the link broke. No credential was refused. */
export class NetworkError extends DureError {
  override name = "NetworkError";
}

/** ssh's own failures, and on Windows a crash or Ctrl+Break. Any other is the remote command's. */
const isOwnStatus = (status = 0) => status === 255 || status >= 2 ** 31;

// OpenSSH does not translate its messages. The system's words for an error, which follow, may be.
const HOST_KEY = /Host key verification failed|REMOTE HOST IDENTIFICATION HAS CHANGED/;
const REFUSED = /Permission denied \(|Permission denied, please|Too many authentication failures/;
const NETWORK = new RegExp(
  [
    "connect to host|Could not resolve hostname|open failed: connect failed",
    "exchange_identification|banner exchange|ssh_dispatch_run_fatal|client_loop: send disconnect",
    "Connection (closed|reset|timed out)|closed by remote host|Read from remote host",
    "Connection to .* timed out|Timeout, server .* not responding|Received disconnect",
  ].join("|"),
);
/** What dure 0.1, and the Rust program of that name, say to the far end's command. */
const NO_FAR_END = new RegExp(`(no command|unrecognized subcommand) ["']${FAR_END_ROLE}`);

/**
 * Only what is known to be the network's fault is a {@link NetworkError}, and so tried again:
 * repeating a refused login could lock the account.
 *
 * @param printed What came on standard output, which the user has not seen.
 * @param status Undefined if ssh has closed its output and goes on running.
 */
export function loginFailure(
  { destination, remoteDure }: SshTarget,
  status: number | undefined,
  words: string,
  printed: string,
): DureError {
  const check = `Check that this works: ssh ${destination}`;
  if (!isOwnStatus(status)) {
    return new DureError(
      NO_FAR_END.test(words)
        ? `The dure on ${destination} is too old for --host\nUpgrade it to 0.2 or later`
        : `Logged in to ${destination}, but "${remoteDure}" did not start there` +
          (status ? ` (status ${status})` : "") + (printed && `. It printed ${excerpt(printed)}`) +
          "\nInstall dure there, on the PATH of an SSH login, or give its path with --remote-dure",
    );
  }
  if (HOST_KEY.test(words)) {
    return new DureError(
      `The host key of ${destination} is unknown or has changed\n` +
        `Find out why before you trust it. For ssh's advice: ssh ${destination}`,
    );
  }
  if (REFUSED.test(words)) return new DureError(`${destination} refused the login\n${check}`);
  return NETWORK.test(words)
    ? new NetworkError(`Cannot reach ${destination}\n${check}`)
    : new DureError(`ssh could not log in to ${destination}\n${check}`);
}

/** The start of what a login shell has printed, in quotes. */
export function excerpt(printed: string): string {
  return JSON.stringify(/.{0,80}/u.exec(printed)![0]);
}
