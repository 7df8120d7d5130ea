import { SessionConnection } from "../../src/session/client/connection.ts";
import type { Context } from "../../src/session/client/context.ts";
import { findSession } from "../../src/session/client/find.ts";
import { foldName, parseSelector } from "../../src/session/store/name.ts";
import type { SessionRecord } from "../../src/session/store/record.ts";
import { NoSuchSessionError } from "../../src/support/errors.ts";

/** The sessions that an agent may reach: those started through MCP, and those that the user names. */
export class SessionScope {
  #isNamed: (record: SessionRecord) => boolean;

  private constructor(readonly context: Context, isNamed: (record: SessionRecord) => boolean) {
    this.#isNamed = isNamed;
  }

  /**
   * A name stands for whichever session has it at the time of a call. An id stands for the session
   * that has it now, since it will be given to another one day.
   *
   * @throws {NoSuchSessionError} For an id that no session has.
   */
  static async of(context: Context, named: readonly string[] | "all"): Promise<SessionScope> {
    if (named === "all") return new SessionScope(context, () => true);
    const [names, addresses] = [new Set<string>(), new Set<string>()];
    for (const selector of named.map(parseSelector)) {
      if (typeof selector === "string") names.add(foldName(selector));
      else addresses.add((await findSession(context, selector)).address);
    }
    return new SessionScope(
      context,
      ({ name, address }) => addresses.has(address) || names.has(foldName(name ?? "")),
    );
  }

  includes(record: SessionRecord): boolean {
    return record.viaMcp === true || this.#isNamed(record);
  }

  /** @throws {NoSuchSessionError} In the same words for one that is out of reach as for none. */
  async connect(selector: string | number): Promise<SessionConnection> {
    const record = await findSession(this.context, selector).catch((error) => {
      if (!(error instanceof NoSuchSessionError)) throw error;
    });
    if (record && this.includes(record)) return new SessionConnection(this.context, record);
    throw new NoSuchSessionError(
      `There is no session ${JSON.stringify(selector)} that this server may reach\n` +
        'The "list" tool shows those that it may. The user can name more after "dure mcp"',
    );
  }
}
