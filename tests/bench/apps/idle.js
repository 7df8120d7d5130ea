// What Deno holds, and how often it wakes, when it has nothing to do.
await Deno.stdin.read(new Uint8Array(1));
