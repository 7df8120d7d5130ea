import { type Clock, sleep } from "../../ports/clock.ts";
import type { Host } from "../../ports/host.ts";
import type { Listener } from "../../ports/transport.ts";
import { loadScreenFactory, type ScreenFactory } from "../../terminal/screen_model.ts";
import { type SupervisorChannel, supervisorChannel } from "../protocol/channel.ts";
import { PROMPT_MS } from "../protocol/deadlines.ts";
import { ClientConnection } from "./client_connection.ts";
import { failureText } from "./failure_text.ts";
import { SupervisedSession } from "./session.ts";
import { acceptStart } from "./startup.ts";

/** Far more than the terminals and scripts of one person. */
export const MAX_CONNECTIONS = 256;
const ACCEPT_RETRY_MS = 250;

export interface SuperviseOptions {
  /** Where the process that started this one is listening, and which process that is. */
  readonly address: string;
  readonly starterPid: number;
  /** Hands over every error that nothing caught, in place of letting it end the process. */
  readonly onUncaught: (handler: (error: unknown) => void) => void;
  readonly loadScreen?: () => Promise<ScreenFactory>;
}

/** The life of a supervisor process: it starts one session, serves it, and clears up after it. */
export async function supervise(host: Host, options: SuperviseOptions): Promise<void> {
  const { address, starterPid: serverPid, loadScreen = loadScreenFactory } = options;
  const connection = await host.transport.connect(address, { serverPid, timeoutMs: PROMPT_MS });
  if (!connection) return;
  await using starter = supervisorChannel(connection);
  const started = await acceptStart(host, starter);
  if (!started) return;

  const session = new SupervisedSession({ ...started.parts, loadScreen });
  // Report an uncaught error and keep running: exiting would kill the app.
  options.onUncaught((error) => session.report("It met a fault in dure", failureText(error)));
  started.parts.restart.follow(
    session.terminal.model,
    (error) => session.report("Its directory could not be kept for a restart", failureText(error)),
  );
  const clients = new Set<ClientConnection>();
  const serve = (channel: SupervisorChannel): void => {
    if (clients.size >= MAX_CONNECTIONS) {
      const reason = `The session already has ${MAX_CONNECTIONS} connections`;
      return void channel.send({ type: "failed", reason }).then(() => channel.close());
    }
    const client = new ClientConnection(session, channel);
    clients.add(client);
    client.serve().finally(() => clients.delete(client));
  };
  serve(starter);
  if (!started.starterAttaches) session.begin();
  const accepting = acceptAll(host.clock, started.listener, session, serve);

  await session.over;
  await started.listener.close();
  await accepting;
  await session.free();
  // A collector leaves when it sees its connection close, and must then find the id and name free.
  for (const client of clients) client.closeWhenServed();
  await session.flush();
  await Promise.all([...clients].map((client) => client.close()));
  await session.closeLog();
}

async function acceptAll(
  clock: Clock,
  listener: Listener,
  session: SupervisedSession,
  serve: (channel: SupervisorChannel) => void,
): Promise<void> {
  for (;;) {
    try {
      const connection = await listener.accept();
      if (!connection) return;
      serve(supervisorChannel(connection));
    } catch (error) {
      // Giving up would leave the app running where nobody can reach it.
      session.report("A connection to it failed", failureText(error));
      await sleep(clock, ACCEPT_RETRY_MS);
    }
  }
}
