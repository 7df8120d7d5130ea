// Writes docs/screen.svg, the README's picture: a real session of dure, among stand-ins for apps.

import { join } from "@std/path";
import { quoteCommand } from "../../src/support/quote.ts";
import { DURE, projectPath, Sandbox } from "./dure.ts";

const osc = (text) => `\x1b]${text}\x07`;
const at = (directory, title) => osc(`9;9;C:\\src\\${directory}`) + osc(`2;${title}`);
const status = (state, message = "") => osc(`7501;state=${state}:msg=${btoa(message)}`);

await using sandbox = new Sandbox();
const batch = (name, ...lines) =>
  sandbox.write(`bin/${name}.cmd`, `@echo off\r\n${lines.join("\r\n")}\r\n`);
batch("dure", `set DURE_HOME=${sandbox.home}`, `${quoteCommand(DURE)} %*`);
batch(
  "my-agent",
  `echo ${at("shop", "Fix the login page")}Edited login.ts`,
  `set /p answer=${status("blocked", "Run npm test?")}Run npm test? [y/n] `,
  `echo ${status("done")}12 tests pass. The login page is fixed.`,
  "pause >nul",
);
batch("npm", `echo ${at("web", "Dev server")}${status("working")}Listening`, "pause >nul");
batch("make", `echo ${at("engine", "Release build")}${status("error")}Failed`, "exit /b 2");
const env = { PATH: `${join(sandbox.folder, "bin")};${Deno.env.get("PATH")}`, NO_COLOR: "" };

for (
  const [name, command, text] of [
    ["agent", "my-agent", "[y/n]"],
    ["web", "npm run dev", "Listening"],
    ["build", "make release", "Failed"],
  ]
) await (await sandbox.start(["--name", name, ...command.split(" ")], { env })).wait({ text });

// The shell is in a store of its own, so that it does not list itself.
await using apart = new Sandbox();
const shell = ["cmd", "/d", "/k", "prompt C:\\src$g"];
const main = await apart.start(["--size", "88x13", ...shell], { env });
await main.wait({ text: "C:\\src>" });
for (const line of ["dure list", "dure send agent y --enter --until-activity done --print"]) {
  await main.send(line, { keys: ["Enter"], until: { regex: "src>$" }, settleMs: 500 });
}
await Deno.writeTextFile(projectPath("docs/screen.svg"), await main.peek({ format: "svg" }));
console.log(await main.peek());
