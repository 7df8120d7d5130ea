// What the system's console host can do, found by trying it. Those of 2020 to 2022 lack some of it.

import { windowsTest } from "./dure.ts";
import { caughtUp, Stage } from "./puppet.ts";

async function probe() {
  await using stage = new Stage();
  const { app, terminal } = stage.bare();
  await app.call("setInput", "vt");
  await caughtUp({ app, terminal }, "\x1b[?1049hflash\r\x1b[K");
  const { alternateScreen, focusReports } = terminal.screen.modes;
  terminal.write("\x1bP>|name\x1b\\.");
  return {
    "the alternate screen": alternateScreen,
    "focus events": focusReports,
    "text that is erased at once": terminal.output.includes("flash"),
    "DCS replies": await app.call("readText", ".") === "\x1bP>|name\x1b\\",
  };
}

const features = Deno.build.os === "windows" ? await probe() : {};

/** Declares tests that are skipped where the system's console host lacks `feature`. */
export function needing(feature) {
  if (Deno.build.os !== "windows") return windowsTest;
  if (!(feature in features)) throw new Error(`There is no probe for ${feature}`);
  if (features[feature]) return windowsTest;
  return (name, fn) =>
    Deno.test({ name: `${name} (this host lacks ${feature})`, ignore: true, fn });
}
