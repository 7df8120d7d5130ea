/** Scenarios, wired to this platform. */
import * as z from "zod/mini";
import { parseArgument } from "../../src/support/schema.ts";
import type { VerifyOptions } from "../../src/verify/options.ts";
import type { VerifyResult } from "../../src/verify/scenario/result.ts";
import { verifyWith } from "../../src/verify/verify.ts";
import { type PlatformOptions, platformProbe } from "./adapter.ts";
import { platformHost } from "./app_host.ts";

/**
 * Runs the scenarios in `paths`, which are files or folders, and writes the reports asked for. A
 * scenario that fails is part of the result.
 *
 * @throws {UsageError} Before anything is started, if an option or any scenario is invalid.
 *
 * @example
 * ```ts
 * import { assert } from "@std/assert";
 * import { verify } from "@dure/dure";
 *
 * const scenario = { command: ["my-tui", "--demo"], steps: [{ expect: "Name:" }] };
 * await Deno.writeTextFile("starts.json", JSON.stringify(scenario));
 *
 * const { passed } = await verify(["starts.json"], { report: "report.html" });
 * assert(passed);
 * ```
 */
export async function verify(
  paths: readonly string[],
  options: VerifyOptions & Pick<PlatformOptions, "executable" | "main"> = {},
): Promise<VerifyResult> {
  const path = z.optional(z.string());
  const origin = z.looseObject({ executable: path, main: path });
  const { executable, main, ...rest } = parseArgument(origin, options, "The options");
  const host = platformHost({ executable, main });
  const os = Deno.build.os === "windows" ? "windows" : "linux";
  const geometry = () => platformProbe(host.binding, { executable, main });
  return await verifyWith({ ...host, os, geometry }, paths, rest);
}
