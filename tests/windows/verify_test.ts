import { verifyContract } from "../support/verify_contract.ts";

verifyContract({
  // These need ConPTY.
  ignore: Deno.build.os !== "windows",
  realApps: { "windows/powershell": "pwsh", "windows/python": "python", "windows/node": "node" },
});
