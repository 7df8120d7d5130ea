import * as z from "zod/mini";
import { parseArgument } from "../../support/schema.ts";
import type { Size } from "../../support/size.ts";
import type { Rectangle } from "../../terminal/locate/screen_copy.ts";
import type { TempContents } from "../scenario/scenario.ts";
import type { AppHost } from "../scenario/scenario_app.ts";
import { APP_SHAPE, appCommandSchema } from "../scenario/schema.ts";
import { checkPaths, planApp } from "../scenario/settings.ts";
import { buildMasks } from "../scenario/step_builder.ts";
import { soughtSchema, writtenSizeSchema } from "../scenario/value_schemas.ts";
import { soughtAs, type TextOrPattern, withPatterns } from "./arguments.ts";
import { TestApp, writtenSize } from "./test_app.ts";
import { faultInArgument, TestRun } from "./test_run.ts";

export interface LaunchOptions {
  /** The default is `"80x24"`. */
  readonly size?: Size | string;
  /** What shows that the app has started. An app may discard what is typed before that. */
  readonly ready?: TextOrPattern;
  /** The default is the temporary folder, or else this process's working directory. */
  readonly cwd?: string;
  /** Gives the app a fresh folder, which is removed when it is closed. */
  readonly temp?: TempContents;
  /** Variables to set for the app, or with `null` to unset. */
  readonly env?: Readonly<Record<string, string | null>>;
  /** Text that fails the test wherever and however briefly it shows. */
  readonly never?: readonly TextOrPattern[];
  /** What every snapshot leaves out. */
  readonly mask?: readonly (TextOrPattern | Rectangle)[];
  /** The longest that one call may take. The default is 10,000. */
  readonly deadlineMs?: number;
  /** How long a check must go on holding. The default is 100. */
  readonly settleMs?: number;
  /** Writes the snapshots that are missing or differ, in place of failing on them. */
  readonly update?: boolean;
}

const optionsSchema = z.strictObject({
  ...APP_SHAPE,
  size: z.optional(z.pipe(z.transform(writtenSize), writtenSizeSchema)),
  ready: z.optional(z.union([soughtSchema, z.instanceof(RegExp)], {
    error: "must be text that is not blank, or a RegExp",
  })),
  never: z.optional(z.pipe(z.transform(withPatterns), APP_SHAPE.never)),
  mask: z.optional(z.pipe(z.transform(withPatterns), APP_SHAPE.mask)),
  update: z.optional(z.boolean()),
});

/**
 * @throws {UsageError} Before anything is started, if the command or an option is invalid.
 * @throws {ExpectationError} If the app does not get ready.
 */
export async function launchWith(
  host: AppHost,
  command: readonly string[],
  options: LaunchOptions,
): Promise<TestApp> {
  const { size, ready, update = false, ...rest } = parseArgument(
    optionsSchema,
    options,
    "The options",
  );
  const settings = {
    ...rest,
    command: parseArgument(appCommandSchema, command, "The command"),
    ready: ready ? { ...soughtAs("until", ready) } : undefined,
  };
  const fault = faultInArgument("The options");
  await checkPaths(host.files, settings, fault);
  const plan = await planApp(settings, { fault, size, folder: "." });
  const masks = await buildMasks(settings.mask, fault);
  const run = new TestRun({ ...plan, keepsHistory: true }, host, { masks, update });
  await run.start();
  return new TestApp(run);
}
