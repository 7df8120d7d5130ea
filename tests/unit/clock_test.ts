import { assertEquals } from "@std/assert";

Deno.test("a long timer set in a young process fires, and a disposed one holds nothing up", async () => {
  const clock = JSON.stringify(import.meta.resolve("../../src/ports/clock.ts"));
  const script = `
    const { systemClock } = await import(${clock});
    performance.now = () => 0;
    systemClock.after(510, () => console.log("disposed"))[Symbol.dispose]();
    const later = systemClock.after(3_600_000, () => console.log("disposed later"));
    systemClock.after(520, () => {
      console.log("fired");
      later[Symbol.dispose]();
    });`;
  const { code, stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["eval", "--no-config", script],
    signal: AbortSignal.timeout(60_000),
  }).output();

  assertEquals([code, new TextDecoder().decode(stdout)], [0, "fired\n"]);
});
