/** The test API, wired to this platform. */
import * as z from "zod/mini";
import { parseArgument } from "../../src/support/schema.ts";
import { type LaunchOptions, launchWith } from "../../src/verify/api/launch.ts";
import type { TestApp } from "../../src/verify/api/test_app.ts";
import type { Origin } from "../roles/own_command.ts";
import { platformHost } from "./app_host.ts";

/**
 * Starts an app on a terminal of its own, for a test. `deno test -- --update` writes its snapshots.
 *
 * @throws {UsageError} Before anything is started, if the command or an option is invalid.
 * @throws {ExpectationError} If the app does not get ready.
 *
 * @example
 * ```ts
 * import { launch } from "@dure/dure";
 *
 * await using app = await launch(["my-tui", "--demo"], { ready: "Name:" });
 * await app.type("Ada");
 * await app.getByText("Save").click();
 * await app.expectText("Saved", { style: { fg: "green" } });
 * ```
 */
export async function launch(
  command: readonly string[],
  options: LaunchOptions & Pick<Origin, "executable"> = {},
): Promise<TestApp> {
  const origin = z.looseObject({ executable: z.optional(z.string()) });
  const { executable, ...rest } = parseArgument(origin, options, "The options");
  const update = options.update ?? Deno.args.includes("--update");
  return await launchWith(platformHost({ executable }), command, { ...rest, update });
}
