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
  }
  return await (await import("./dispatch.ts")).dispatch(Deno.args, import.meta.url);
}

// Deno takes a signed number, and Windows gets the same 32 bits.
Deno.exit(await main(Deno.args) | 0);
