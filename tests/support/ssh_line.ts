import { sleep, systemClock } from "../../src/ports/clock.ts";
import { windowsTest } from "./dure.ts";
import { SSH_FOLDER } from "./ssh_clients.ts";

/** A test that needs the rig's server, and so is skipped anywhere but under tests/winrig/sshd. */
export function sshTest(name, fn) {
  if (SSH_FOLDER) windowsTest(name, fn);
  else Deno.test({ name: `${name} (needs tests/winrig/sshd)`, ignore: true, fn });
}

/** The network between ssh and the rig's server, which a test cuts, silences and slows. */
export class SshLine {
  #listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  /** The argument that makes ssh use it. */
  sshArg = `-p${this.#listener.addr.port}`;
  /** While false, each new connection is closed at once. */
  isUp = true;
  /** In each direction. */
  delayMs = 0;
  #links = new Set();
  #countdown;
  #serving = this.#serve();

  /** Ends every connection, and loses what is on its way. */
  cut() {
    for (const link of this.#links) link.end();
    this.#countdown?.resolve();
    this.#countdown = undefined;
  }

  /** Resolves once it has been cut, which it is when `bytes` more have passed, if not sooner. */
  cutAfter(bytes) {
    return (this.#countdown = { bytes, ...Promise.withResolvers() }).promise;
  }

  /** The open connections pass nothing more, and neither end is told. */
  silence() {
    for (const link of this.#links) link.isSilent = true;
  }

  async [Symbol.asyncDispose]() {
    this.#listener.close();
    await this.#serving;
    this.cut();
  }

  async #serve() {
    const port = Number(/^Port (\d+)/m.exec(Deno.readTextFileSync(`${SSH_FOLDER}/ssh_config`))[1]);
    for await (const client of this.#listener) {
      if (this.isUp) this.#join(client, await Deno.connect({ hostname: "127.0.0.1", port }));
      else client.close();
    }
  }

  #join(client, server) {
    const end = () => this.#links.delete(link) && [client, server].forEach((each) => each.close());
    const link = { isSilent: false, end };
    this.#links.add(link);
    for (const [from, to] of [[client, server], [server, client]]) {
      this.#carry(link, from, to).catch(() => {}).then(() => link.isSilent || end());
    }
  }

  async #carry(link, from, to) {
    to.setNoDelay();
    const buffer = new Uint8Array(64 * 1024);
    let arrived = Promise.resolve();
    for (let count; (count = await from.read(buffer));) {
      if (link.isSilent) continue;
      if (this.#countdown && (this.#countdown.bytes -= count) < 0) return this.cut();
      const [bytes, due] = [buffer.slice(0, count), systemClock.now() + this.delayMs];
      arrived = arrived.then(async () => {
        if (due > systemClock.now()) await sleep(systemClock, due - systemClock.now());
        for (let at = 0; at < bytes.length;) at += await to.write(bytes.subarray(at));
      }).catch(() => {});
    }
    await arrived;
  }
}
