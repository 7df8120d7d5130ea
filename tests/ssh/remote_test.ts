// `dure --host`, through a real OpenSSH client and server. Run it under tests/winrig/sshd.

import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import * as fc from "fast-check";
import { PASTE_END, PASTE_START } from "../../src/keys/encode.ts";
import { quoteCommand } from "../../src/support/quote.ts";
import { assertAnswers, assertFailure, countFrom, DURE, SHELL } from "../support/dure.ts";
import { eventually } from "../support/processes.ts";
import { caughtUp, numberedLines, range, Stage } from "../support/puppet.ts";
import { hostCommand } from "../support/ssh_clients.ts";
import { SshLine, sshTest } from "../support/ssh_line.ts";

/** For each client. `DURE_CUTS=200` makes a long run, which also waits out a silent link. */
const CUTS = countFrom("DURE_CUTS", 4);

class RemoteStage extends Stage {
  line = new SshLine();

  constructor(client) {
    super();
    this.client = client;
  }

  /** Runs `dure --host rig ARGS…` with no console. */
  host(args, options) {
    const command = [...hostCommand(this.client, DURE), `--ssh-arg=${this.line.sshArg}`, ...args];
    return this.run(this.client === "linux" ? ["env", ...command] : command, options);
  }

  hostOnTerminal(args, options) {
    return this.dureOnTerminal([`--ssh-arg=${this.line.sshArg}`, ...args], {
      client: this.client,
      ...options,
    });
  }

  /** A puppet that takes pastes, under `dure --host rig run`. */
  async remote() {
    const app = this.puppet();
    const args = ["run", "--scrollback", "1000000", "--", ...app.command];
    const terminal = this.hostOnTerminal(args, { scrollback: 1_000_000 });
    await app.call("setInput", "vt");
    await caughtUp({ app, terminal }, "\x1b[?2004h");
    return { app, terminal };
  }

  /** Cuts the line and keeps it down, until `terminal` has said so. */
  async goOffline(terminal) {
    this.line.isUp = false;
    this.line.cut();
    await terminal.waitFor("Reconnecting");
  }

  async [Symbol.asyncDispose]() {
    await super[Symbol.asyncDispose]();
    await this.line[Symbol.asyncDispose]();
  }
}

function clientTest(name, fn, clients = ["linux", "windows"]) {
  for (const client of clients) {
    sshTest(`${name}, from ${client}`, async () => {
      await using stage = new RemoteStage(client);
      await fn(stage);
    });
  }
}

clientTest(
  "arguments, standard input, output and the status pass through no shell",
  async (stage) => {
    const { app } = await stage.detached();
    await app.call("setInput", "vt");
    const text = `$(echo x) %OS% "a b" 'c' & é😀 \\`;

    const sent = await stage.host(["send", "1", text, "--key", "a", "-"], { stdin: "\ufeffend." });
    assertEquals([sent.code, sent.stderr], [0, ""]);
    assertEquals(await app.call("readText", "."), `${text}aend`);

    await app.call("print", "é😀");
    app.start("exit", 0x1_0000);
    const ended = await stage.host(["wait", "1", "--until-exit", "--print"]);
    assertEquals([ended.code, ended.stdout], [stage.client === "linux" ? 255 : 0x1_0000, "é😀\n"]);
    assertEquals(await stage.records(), []);
  },
);

clientTest(
  "a refused login, a strange host, a missing dure and a profile are named",
  async (stage) => {
    const option = (text) => `--ssh-arg=-o${text}`;
    const [refused, strange, missing, chatty] = await Promise.all([
      stage.host([option("PubkeyAuthentication=no"), "list"]),
      stage.host([option("HostKeyAlias=other"), "list"]),
      stage.host(["--remote-dure", "/no such/dure", "list"]),
      stage.host(["peek", "9"], { env: { DURE_TEST_PROFILE: "echo Welcome" } }),
    ]);

    assertFailure(refused, 1, "rig refused the login");
    assertFailure(strange, 1, "host key of rig");
    assertFailure(missing, 1, '"/no such/dure" did not start');
    assertFailure(chatty, 3, 'printed "Welcome"');
    assertMatch(chatty.stderr, /"dure --host rig .* list"/);
  },
);

clientTest("read --follow goes on after a cut, and Ctrl+C leaves nothing behind", async (stage) => {
  const { app } = await stage.detached();
  await app.call("printLines", 1, 50);
  const terminal = stage.hostOnTerminal(["read", "1", "--follow"]);
  await terminal.waitFor("L50");

  await stage.goOffline(terminal);
  await app.call("printLines", 51, 100);
  stage.line.isUp = true;
  await terminal.waitFor("L100");
  terminal.write("\x03");

  assertEquals(await terminal.exit(), 130);
  assertEquals(numberedLines(terminal), range(1, 100));
  assert(!terminal.screen.text().includes("may still be running"), terminal.screen.text());
});

clientTest("exec runs its command once, whatever becomes of the link", async (stage) => {
  await stage.output(["shell", "--detach", "cmd"]);
  const session = await stage.open(1);
  const command = "echo before& set /p x=ask:& echo after>>ran& type ran& cmd /c exit 5";
  const result = stage.host(["exec", "1", command]);
  await session.wait({ regex: "^ask:" });

  stage.line.cut();
  await session.send("x", { keys: ["Enter"] });

  const { code, stdout, stderr } = await result;
  assertEquals([code, stdout], [5, "before\nask:x\nafter\n"]);
  assertStringIncludes(stderr, "is back");
}, ["linux"]);

clientTest("a session that was taken over meanwhile is left to its new terminal", async (stage) => {
  const { app, terminal } = await stage.remote();
  await stage.goOffline(terminal);
  await eventually("the session to be free", async () => !(await stage.records())[0].attached);
  const other = stage.dureOnTerminal(["resume", "1"]);
  await other.waitFor(() => other.screen.title.startsWith("mark"));

  stage.line.isUp = true;

  assertEquals(await terminal.exit(), 1);
  assertStringIncludes(terminal.screen.text(), "taken over");
  other.write("mine.");
  assertEquals(await app.call("readText", "."), "mine");
}, ["windows"]);

clientTest("a session is not shown inside itself by way of its own machine", async (stage) => {
  const session = await stage.start(["--size", "200x50", ...SHELL]);
  const command = quoteCommand([...hostCommand("windows", DURE), "resume", "1"]);

  await session.send(command, { keys: ["Enter"], until: { text: "is inside session 1" } });

  await assertAnswers(session);
}, ["windows"]);

clientTest(
  "Ctrl+C gives up a lost link, and leaves the terminal and the app usable",
  async (stage) => {
    const { app, terminal } = await stage.remote();
    await caughtUp({ app, terminal }, "prompt>\x1b[?1003;1006h\x1b[>1u");
    await stage.goOffline(terminal);
    // ssh speaks only once the terminal is out of raw mode.
    await terminal.waitFor("Connection");

    terminal.send("", "ctrl+c");

    assertEquals(await terminal.exit(), 130);
    const { alternateScreen, mouseTracking, kittyFlags, bracketedPaste } = terminal.screen.modes;
    assertEquals([alternateScreen, mouseTracking, kittyFlags, bracketedPaste], [
      false,
      "none",
      0,
      false,
    ]);
    assertMatch(terminal.screen.text(), /^prompt>\nwarning: The command may still be running/);
    await (await stage.open(1)).send("alive.");
    assertEquals(await app.call("readText", "."), "alive");
  },
);

const PASTE = range(1, 1500).map((number) => `Line ${number} é😀\r`).join("");
const FLOOD_LINES = 1500;

clientTest("cuts in floods, pastes and restores lose and repeat nothing", async (stage) => {
  const pair = await stage.remote();
  const { app, terminal } = pair;
  const { line } = stage;
  let printed = 0;
  const flood = () =>
    app.call("printLines", printed + 1, printed += FLOOD_LINES, " ".padEnd(30, "x"));
  /** Cuts the line once that many bytes have passed, or else when `work` is done. */
  const cutDuring = async (bytes, work) => {
    await Promise.all([line.cutAfter(bytes), work().then(() => line.cut())]);
    await caughtUp(pair);
  };
  const rounds = {
    flood: (bytes) => cutDuring(bytes, () => flood().then(() => caughtUp(pair))),
    async restore(bytes) {
      await stage.goOffline(terminal);
      await flood();
      line.isUp = true;
      await cutDuring(bytes, () => caughtUp(pair));
    },
    async paste(bytes) {
      const cut = line.cutAfter(bytes % PASTE.length);
      await Promise.all([cut, terminal.write(PASTE_START + PASTE + PASTE_END)]);
      await caughtUp(pair);
      terminal.write(".");
      const read = await app.call("readText", ".");
      const prefix = read.slice(0, -PASTE_END.length);
      assert((PASTE_START + PASTE).startsWith(prefix), JSON.stringify(read.slice(-200)));
      assertEquals(read.slice(prefix.length), read && PASTE_END);
    },
  };

  const amounts = await fc.sample(fc.noBias(fc.nat(40 * FLOOD_LINES)), { seed: 17, numRuns: CUTS });
  for (const [index, bytes] of amounts.entries()) await Object.values(rounds)[index % 3](bytes);
  if (Deno.env.has("DURE_CUTS")) {
    line.silence();
    await flood();
    await caughtUp(pair);
  }

  // The title may have come ahead of the repaint that follows each new link. The exit comes after it.
  app.start("exit", 7);
  assertEquals(await terminal.exit(), 7);
  const lines = numberedLines(terminal);
  assertEquals([lines.findIndex((number, at) => number !== at + 1), lines.length], [-1, printed]);
  assert(!terminal.screen.text({ history: true }).includes("Reconnecting"));
});
