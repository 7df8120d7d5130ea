import { Listeners } from "../../support/listeners.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import type { SupervisorChannel } from "../protocol/channel.ts";
import type { Message } from "../protocol/messages.ts";
import { QueryRouter } from "./query_router.ts";
import { TerminalFeed } from "./terminal_feed.ts";
import { TerminalKeys } from "./terminal_keys.ts";

/** One terminal that may type into a session. */
export class AttachedTerminal {
  /** The address of the session that the client runs in. */
  readonly within: string | undefined;
  readonly feed: TerminalFeed;
  readonly keys: TerminalKeys;
  readonly queries: QueryRouter;
  /** Called at the end of each switch, whether it has moved or stayed. */
  readonly switches: Listeners<[end: Message<"switched">]> = new Listeners();
  /** Called when it is no longer attached. */
  readonly departures: Listeners = new Listeners();
  /** What it has answered to dure's own queries. */
  description: readonly string[] | undefined;
  /** Whether its link is down, or it is choosing another session. */
  isAway = false;

  constructor(
    terminal: Terminal,
    readonly channel: SupervisorChannel,
    { size, within, restore, history }: Message<"attach">,
    stallMs: () => number,
  ) {
    this.within = within;
    this.keys = new TerminalKeys(terminal);
    this.queries = new QueryRouter(terminal.clock, (reply) => void terminal.input.answer(reply));
    this.feed = new TerminalFeed({
      ...{ channel, terminal, size, stallMs, start: { content: restore, history } },
      onFreeze: () => (this.queries.terminalSilent(), this.keys.freeze()),
      onLive: () => this.keys.arrive(),
    });
  }

  /** Ends what it had begun as the lead. The model answers the queries that it has left open. */
  giveWay(): void {
    this.keys.leave();
    this.queries.terminalSilent();
  }

  /** Waits for `work`, but not past its departure. */
  async whileAttached(work: Promise<void>): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    using _listening = this.departures.add(resolve);
    await Promise.race([work, promise]);
  }
}
