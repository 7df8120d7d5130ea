import type { Clock } from "../../ports/clock.ts";
import { abridge } from "../../support/abridge.ts";
import { Listeners } from "../../support/listeners.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import type { SessionHappening } from "../protocol/events.ts";
import type { Message } from "../protocol/messages.ts";
import { nextCall, type Responder } from "./responder.ts";

/** How far a reader may fall behind before it misses events. */
export const KEPT_EVENTS = 1000;
const MAX_COMMAND_SHOWN = 4096;

/** A session's latest events. Each reader keeps its own place in them, and so holds up nothing. */
export class EventLog {
  #clock: Clock;
  #kept: { time: number; event: SessionHappening }[] = [];
  /** How many events there have ever been. */
  #count = 0;
  #changes = new Listeners();
  #isClosed = false;

  /** Adds the titles, commands, activities and notifications of `terminal` by itself. */
  constructor({ clock, model, prompts, activity }: Terminal) {
    this.#clock = clock;
    let last = "";
    model.changes.add(() => {
      const title = model.use((screen) => screen.title) ?? last;
      if (title !== last) this.add({ type: "title", title: last = title });
    });
    prompts.commands.add((event) =>
      this.add(
        event.command ? { ...event, command: abridge(event.command, MAX_COMMAND_SHOWN) } : event,
      )
    );
    activity.changes.add(({ activity, detail }) =>
      this.add({ type: "activity", activity, detail })
    );
    let hasRung = false;
    model.changes.add(() => hasRung = false);
    model.notices.add((notice) => {
      // A binary file on the screen rings thousands of bells, which would push out all other events.
      const isBell = notice.title === "" && notice.body === "";
      if (!isBell || !hasRung) this.add({ type: "notification", ...notice });
      hasRung ||= isBell;
    });
  }

  add(event: SessionHappening): void {
    if (this.#kept.push({ time: this.#clock.wallTime(), event }) > KEPT_EVENTS) this.#kept.shift();
    this.#count++;
    this.#changes.notify();
  }

  /** Lets each reader finish. */
  close(): void {
    this.#isClosed = true;
    this.#changes.notify();
  }

  /** Sends events no faster than the client takes them, until the log is closed. */
  async sendTo(
    { channel, signal }: Responder,
    { request, fromStart }: Message<"events">,
  ): Promise<void> {
    let next = fromStart ? 0 : this.#count;
    let isTaken = await channel.send({ type: "subscribed", request });
    while (isTaken && !(this.#isClosed && next === this.#count)) {
      signal.throwIfAborted();
      const missing = this.#count - this.#kept.length - next;
      if (next === this.#count) await nextCall([this.#changes], signal);
      else if (missing > 0) {
        next += missing;
        const event = { type: "dropped", count: missing } as const;
        isTaken = await channel.send({ type: "event", request, time: this.#kept[0].time, event });
      } else {
        const entry = this.#kept.at(next++ - this.#count)!;
        isTaken = await channel.send({ type: "event", request, ...entry });
      }
    }
  }
}
