import { systemDirectory } from "../../ffi/win32/paths.ts";
import { windowsBuild } from "../../ffi/win32/version.ts";
import { examine, type Finding } from "../../src/session/client/doctor.ts";
import { contextOf } from "../context.ts";
import type { Invocation } from "../invocation.ts";
import { escapeControls, stdout } from "../output.ts";
import { dureCommand } from "../roles/own_command.ts";
import { VERSION } from "../version.ts";

const FIRST_BUILD_WITH_CONPTY = 17_763;
const FIRST_WINDOWS_11_BUILD = 22_000;
const STYLES = { ok: "green", warning: "yellow", failed: "red" } as const;
const VERDICT_WIDTH = 9;
const TOPIC_WIDTH = 11;

export default async function (invocation: Invocation): Promise<number> {
  const context = contextOf(invocation);
  stdout.line(`dure ${VERSION}`);
  let hasFailed = false;
  const show = ({ verdict, topic, text }: Finding): void => {
    hasFailed ||= verdict === "failed";
    const lines = text.split("\n").map(escapeControls);
    stdout.line(
      stdout.style(STYLES[verdict], verdict.padEnd(VERDICT_WIDTH)) + topic.padEnd(TOPIC_WIDTH) +
        lines.join("\n".padEnd(1 + VERDICT_WIDTH + TOPIC_WIDTH)),
    );
  };

  show(judgeBuild(windowsBuild()));
  const findings = examine(context, {
    dure: dureCommand(invocation.main!),
    shellPrinting: (text) => [`${systemDirectory()}\\cmd.exe`, "/d", "/k", "echo", text],
  });
  for await (const finding of findings) show(finding);
  return hasFailed ? 1 : 0;
}

function judgeBuild(build: number): Finding {
  const topic = "Windows";
  if (build >= FIRST_WINDOWS_11_BUILD) return { verdict: "ok", topic, text: `build ${build}` };
  if (build >= FIRST_BUILD_WITH_CONPTY) {
    const text =
      `build ${build}: terminals on its own console host, as over SSH, may lose the mouse and the alternate screen`;
    return { verdict: "ok", topic, text };
  }
  const text = `build ${build} has no ConPTY\nUse Windows 10 version 1809, Server 2019 or later`;
  return { verdict: "failed", topic, text };
}
