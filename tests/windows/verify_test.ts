import { windowsTest } from "../support/dure.ts";
import { verifyContract } from "../support/verify_contract.ts";

verifyContract({
  test: windowsTest,
  realApps: { "windows/powershell": "pwsh", "windows/python": "python", "windows/node": "node" },
});
