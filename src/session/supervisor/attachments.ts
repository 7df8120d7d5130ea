import { hasKeyPress } from "../../keys/key_press.ts";
import type { Query } from "../../screen/query.ts";
import { CSI } from "../../screen/sequences.ts";
import type { Size } from "../../support/size.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import type { SupervisorChannel } from "../protocol/channel.ts";
import { SHARED_STALL_MS, STALL_MS } from "../protocol/deadlines.ts";
import type { Message } from "../protocol/messages.ts";
import { AttachedTerminal } from "./attached_terminal.ts";
import type { FactKeeper } from "./fact_keeper.ts";

const FOCUS_IN = `${CSI}I`;

export interface AttachmentsOptions {
  readonly terminal: Terminal;
  readonly facts: FactKeeper;
  /** Gives the session a size. It may throw. */
  readonly setSize: (size: Size) => void;
  /** Called for each terminal that comes or goes, once {@link Attachments.count} says so. */
  readonly onChange: (change: "attached" | "detached") => void;
}

/**
 * The terminals that are attached to a session. One of them leads: the session has its size, it gets
 * the app's own bytes, and it answers the app's queries. No method awaits between checking who leads
 * and acting on that, which is what makes attaching, displacing and typing atomic.
 */
export class Attachments {
  #options: AttachmentsOptions;
  /** In the order in which they last led, and before those, the ones that never have. */
  #all: AttachedTerminal[] = [];
  #lead: AttachedTerminal | undefined;
  #exitCode: number | undefined;
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });

  constructor(options: AttachmentsOptions) {
    this.#options = options;
    options.terminal.output.add((chunk) => this.#relay(chunk));
  }

  get all(): readonly AttachedTerminal[] {
    return this.#all;
  }

  get lead(): AttachedTerminal | undefined {
    return this.#lead;
  }

  /** Those that are away do not count. */
  get count(): number {
    return this.#all.filter(({ isAway }) => !isAway).length;
  }

  /** The model must be current, and ready if the terminal shares. */
  add(channel: SupervisorChannel, request: Message<"attach">): AttachedTerminal {
    const stallMs = () => this.count > 1 ? SHARED_STALL_MS : STALL_MS;
    const attached = new AttachedTerminal(this.#options.terminal, channel, request, stallMs);
    if (!request.share) this.remove(this.#all, "displaced");
    this.#all = [attached, ...this.#all];
    this.#options.facts.markSeen();
    this.#admit(attached);
    if (this.#exitCode !== undefined) attached.feed.showExit(this.#exitCode);
    return attached;
  }

  /** @param why What to tell them, unless they have gone by themselves. */
  remove(leaving: readonly AttachedTerminal[], why?: "displaced" | "detached"): void {
    for (const attached of leaving.filter((each) => this.#all.includes(each))) {
      this.#all = this.#all.filter((other) => other !== attached);
      attached.feed.dismiss(why);
      attached.giveWay();
      attached.departures.notify();
      if (!attached.isAway) this.#options.onChange("detached");
    }
    this.#replaceLostLead();
  }

  /** Keeps a terminal's place, and sends it nothing until it is back. The model must be ready. */
  pause(attached: AttachedTerminal): void {
    if (this.#all.includes(attached) && !attached.isAway) {
      attached.isAway = true;
      attached.feed.assume("away");
      attached.giveWay();
      attached.keys.forgetPaste();
      this.#options.onChange("detached");
      this.#replaceLostLead();
    }
    attached.feed.confirmPause();
  }

  resume(attached: AttachedTerminal, { leads }: { leads?: boolean } = {}): void {
    if (!this.#all.includes(attached) || !attached.isAway) return;
    attached.isAway = false;
    this.#admit(attached, leads);
  }

  /** Resolves when the console has taken the input. A key press takes the lead. */
  async type(from: AttachedTerminal, bytes: Uint8Array): Promise<void> {
    const { facts } = this.#options;
    const text = this.#decoder.decode(bytes);
    if (from !== this.#lead) {
      if (!this.#all.includes(from) || from.isAway || !hasKeyPress(text)) return;
      this.#setLead(from);
    }
    if (facts.hasNotice && (text === FOCUS_IN || hasKeyPress(text))) facts.markSeen();
    await from.keys.type(text, bytes);
  }

  ask(query: Query): void {
    const lead = this.#lead;
    if (lead) lead.queries.asked(query, lead.feed.isLive);
    else if (query.answer !== undefined) this.#options.terminal.input.answer(query.answer);
  }

  /** The model must be current, or the query may not be known yet. */
  reply(from: AttachedTerminal, text: string): void {
    if (from !== this.#lead) return void from.queries.dropLate(text);
    this.#options.terminal.model.use((screen) => screen.learnReply(text));
    from.queries.replied(text);
  }

  /** The model must be ready. */
  describe(from: AttachedTerminal, replies: readonly string[]): void {
    from.description = replies;
    // What a terminal said just before it left still describes the last terminal.
    if (from === (this.#lead ?? from)) from.keys.describe(replies);
  }

  resize(from: AttachedTerminal, size: Size): void {
    from.feed.resize(size);
    try {
      if (from === this.#lead) this.#options.setSize(size);
    } catch {
      // The app has ended, or keeps its size. Neither is a reason to turn a client away.
    }
  }

  showExit(code: number): void {
    this.#exitCode = code;
    for (const { feed } of this.#all) feed.showExit(code);
  }

  #admit(attached: AttachedTerminal, leads = false): void {
    this.#options.onChange("attached");
    if (this.#lead && !leads) attached.feed.assume("follower");
    else this.#setLead(attached);
  }

  #replaceLostLead(): void {
    const present = this.#all.filter(({ isAway }) => !isAway);
    if (this.#lead && present.includes(this.#lead)) return;
    this.#lead = undefined;
    if (present.length > 0) this.#setLead(present.at(-1)!);
  }

  #setLead(lead: AttachedTerminal): void {
    // Before the resize, since the rows that it scrolls off are ones that the last lead has missed.
    this.#lead?.feed.assume("follower");
    this.#lead?.giveWay();
    this.#lead = lead;
    this.#all = [...this.#all.filter((other) => other !== lead), lead];
    if (lead.description) lead.keys.describe(lead.description);
    this.resize(lead, lead.feed.size);
    lead.feed.assume("lead");
  }

  #relay(chunk: Uint8Array): void {
    this.#lead?.feed.show(chunk);
    const caughtUp = this.#lead?.feed.caughtUp();
    if (!caughtUp) return;
    // Backpressure: the app is read again when the client has taken this.
    const hold = this.#options.terminal.hold();
    caughtUp.then(() => hold[Symbol.dispose]());
  }
}
