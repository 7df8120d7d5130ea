import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { hostOptionsOf } from "../../../../cli/remote/host_options.ts";
import { encodeFrame } from "../../../../src/session/protocol/frames.ts";
import { sshArguments } from "../../../../src/session/remote/ssh_command.ts";
import { GREETING, linkFrame } from "../../../../src/session/remote/wire.ts";
import { UsageError } from "../../../../src/support/errors.ts";
import { assertFailed } from "../../../support/memory_sessions.ts";
import { RemoteWorld, UNREACHABLE } from "../../../support/memory_ssh.ts";

const optionsOf = (line) => hostOptionsOf(line.split(" "));

async function hostWith(settings) {
  const world = Object.assign(new RemoteWorld(), settings);
  const run = world.host(({ stdout }) => (stdout.write("out"), 7));
  await world.clock.advance(60_000);
  return Object.assign(run, { logins: world.logins.length });
}

Deno.test("nothing of the command reaches ssh, and the destination follows --", () => {
  const { target, args } = optionsOf("--ssh-arg -p22 --host me@box send 1 $(x)&y --host z");

  assertEquals(args, ["send", "1", "$(x)&y", "--host", "z"]);
  const given = sshArguments(target, "first");
  assertEquals([given[0], ...given.slice(-4)], ["-p22", "-T", "--", "me@box", "dure __remote"]);
});

Deno.test("a destination that could be an option, or a path that a shell would expand, is refused", () => {
  for (const destination of ["-oProxyCommand=x", "", "a\nb"]) {
    assertThrows(() => optionsOf(`--host=${destination} list`), UsageError, "not a destination");
  }
  for (const path of ["%X%\\dure", "$x/dure", 'a"b', "\\\\server\\dure", "~/dure", "C:\\", ""]) {
    assertThrows(() => optionsOf(`--host box --remote-dure=${path} list`), UsageError, "cannot be");
  }
  assertThrows(() => optionsOf("--host box"), UsageError, "COMMAND is missing");
  assertThrows(() => optionsOf("--reconnect 5 list"), UsageError, "--host is missing");
});

Deno.test("standard input is read only for a - that is dure's own operand", () => {
  const reads = (line) => optionsOf(`--host box ${line}`).readsInput;

  assertEquals(["send 1 -", "exec 1 -"].map(reads), [true, true]);
  assertEquals(["list", "run cat -", "wait 1 --until -", "newer -"].filter(reads), []);
});

const FAILURES = [
  [UNREACHABLE, "Cannot reach box"],
  [{ status: 255, stderr: "me@box: Permission denied (publickey).\n" }, "box refused the login"],
  [{ status: 255, stderr: "Host key verification failed.\n" }, "host key of box"],
  [{ status: 255, stderr: "Bad configuration option\n" }, "ssh could not log in"],
  [{ status: 0xc000_013a }, "ssh could not log in"],
  [
    { status: 1, stderr: "Der Befehl ist falsch geschrieben\n" },
    "give its path with --remote-dure",
  ],
  [{ status: 0, stdout: "This service allows sftp only.\n" }, "allows sftp only"],
  [{ status: 2, stderr: 'error: There is no command "__remote"\n' }, "too old for --host"],
  [{ status: 0, stdout: "y\n".repeat(40_000) }, "printed over 64 KiB"],
];

Deno.test("each way in which a first login fails is named, and is not tried again", async () => {
  for (const [refusal, text] of FAILURES) {
    const run = await hostWith({ refusal });

    assertFailed(run, text);
    assertEquals([run.logins, run.stdout], [1, ""]);
    assertEquals(run.sshLines, refusal.stderr ? [refusal.stderr.trim()] : []);
  }
});

Deno.test("what a profile prints is named and left out, however the greeting is cut up", async () => {
  const line = { delayMs: 0, bytesPerMs: Infinity, packetBytes: 3 };
  const run = await hostWith({ profile: "Welcome!\r\n\ndure: frames", line });

  assertEquals([run.value, run.stdout], [7, "out"]);
  assertStringIncludes(run.warnings.join(), 'printed "Welcome!"');
});

Deno.test("two versions that share no protocol say which to upgrade", async () => {
  for (const [oldest, newest, where] of [[0, 0, "box"], [98, 99, "this machine"]]) {
    const hello = { type: "hello", address: "pipe", pid: 1, release: "9.9", oldest, newest };
    const refusal = ({ connection }) => {
      connection.write(GREETING);
      connection.write(encodeFrame(linkFrame(hello)));
    };

    assertFailed(await hostWith({ refusal }), `Upgrade dure on ${where}`);
  }
});
