import { windowsHost } from "../../ffi/win32/host.ts";
import { serveFarEnd } from "../../src/session/remote/far_end.ts";
import type { FarUser } from "../../src/session/remote/far_user.ts";
import type { LinkMessage } from "../../src/session/remote/wire.ts";
import { UsageError } from "../../src/support/errors.ts";
import { commandNamed } from "../commands.ts";
import { dispatch, reportFailure } from "../dispatch.ts";
import { setCommandPrefix, stderr, stdout } from "../output.ts";
import { stdin } from "../standard_input.ts";
import { redirectConsole } from "../user_console.ts";
import { VERSION } from "../version.ts";
import { standardConnection } from "./own_streams.ts";

/** The `__remote` role: what ssh starts for `dure --host`. */
export async function runFarEnd(main: string): Promise<number> {
  const ownErrors = stderr.stream;
  try {
    await serveFarEnd({
      host: windowsHost(),
      connection: standardConnection(),
      release: VERSION,
      run: (start, user) => runFor(user, start, main),
    });
    return 0;
  } catch (error) {
    stderr.stream = ownErrors;
    return reportFailure(error);
  }
}

/** Runs the ordinary command, with the user's terminal and streams in place of this process's. */
async function runFor(
  user: FarUser,
  { args, prefix }: LinkMessage<"start">,
  main: string,
): Promise<number> {
  [stdin.stream, stdout.stream, stderr.stream] = [user.stdin, user.stdout, user.stderr];
  redirectConsole(user.console);
  const command = commandNamed(args.find((arg) => arg !== "--verbose") ?? "");
  if (command?.usesFiles || command?.name === "mcp") {
    return reportFailure(
      new UsageError(
        `"dure ${command.name}" does not run through --host\n` +
          `Run it with ssh itself: ssh DESTINATION dure ${command.name}`,
      ),
    );
  }
  setCommandPrefix(prefix);
  return await dispatch(args, main);
}
