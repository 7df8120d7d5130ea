// dure.exe. Each kind of process loads only its own code.

async function main([first, ...rest]: readonly string[]): Promise<number> {
  switch (first) {
    case "__supervisor":
      // Without its starter's address and pid, it was typed by hand.
      if (rest.length !== 2) break;
      await (await import("./roles/supervisor.ts")).runSupervisor(rest, import.meta.url);
      return 0;
    case "__probe":
      return await (await import("./roles/probe.ts")).probeStatus(rest);
    case "__complete":
      return await (await import("./complete.ts")).printCompletions(rest);
    case "__remote":
      return await (await import("./remote/far_role.ts")).runFarEnd(import.meta.url);
  }
  const option = Deno.args.find((arg) => arg !== "--verbose") ?? "";
  if (/^--(host|ssh-arg|remote-dure|reconnect)(=|$)/.test(option)) {
    return await (await import("./remote/host_command.ts")).runOnHost(Deno.args);
  }
  return await (await import("./dispatch.ts")).dispatch(Deno.args, import.meta.url);
}

// Deno takes a signed number, and Windows gets the same 32 bits.
Deno.exit(await main(Deno.args) | 0);
