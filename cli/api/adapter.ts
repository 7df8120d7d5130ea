/** The adapter, wired to this platform. */
import * as z from "zod/mini";
import { PosixPtyBinding } from "../../ffi/linux/pseudoconsole.ts";
import { ptyProbe } from "../../ffi/linux/pty.ts";
import { bundledHost } from "../../ffi/win32/bundled_host.ts";
import { isBundledByDefault } from "../../ffi/win32/console_host.ts";
import { helperEnvironment } from "../../ffi/win32/environment.ts";
import { ConptyBinding } from "../../ffi/win32/pseudoconsole.ts";
import type { GeometryProbe } from "../../src/ports/geometry.ts";
import type { Launch, PseudoconsoleBinding } from "../../src/ports/pseudoconsole.ts";
import { callbackSchema, lazily, parseArgument } from "../../src/support/schema.ts";
import { isValidSize } from "../../src/support/size.ts";
import { ChildProbe } from "../../src/termverify/adapter/child_probe.ts";
import { cooperationPorts } from "../../src/termverify/adapter/cooperation.ts";
import { DEFAULT_ROOT_ID } from "../../src/termverify/adapter/defaults.ts";
import type { AdapterOptions } from "../../src/termverify/adapter/options.ts";
import { TerminalAdapter } from "../../src/termverify/adapter/terminal_adapter.ts";
import { inputWatcherCommand, type Origin, roleCommand } from "../roles/own_command.ts";

export interface PlatformOptions
  extends Origin, Omit<AdapterOptions, "binding" | "geometry" | "hasTerminal"> {
  /**
   * Opts in to the cooperation ports, unless `constraints` is given. A path stands for the root of
   * `runConfig()`; an object gives a path for each `root_id`.
   */
  readonly root?: string | Readonly<Record<string, string>>;
  /** Where the app starts, if not in its root. */
  readonly directory?: string;
  /**
   * Whether each new size is proven, which on Windows costs a process start. The default is to prove
   * it for a recorded run, whose transcript claims that the size was applied.
   */
  readonly proveSize?: boolean;
}

/** The adapter itself checks the values of the first three, and of the prefix. */
const optionsSchema = lazily(() => {
  const [text, flag] = [z.string(), z.boolean()];
  const texts = z.record(text, text);
  const port = z.looseObject({});
  return z.partial(z.strictObject({
    ...{ command: z.unknown(), deadlineMs: z.unknown(), mode: z.unknown(), markerPrefix: text },
    root: z.union([text, texts], { error: "must be a path, or an object with one for each root" }),
    ...{ directory: text, executable: text, main: text, variables: texts },
    ...{ record: flag, proveSize: flag, constraints: port, clock: port },
    ...{ onOutput: callbackSchema(), createScreen: callbackSchema() },
  }));
});

/** Kept for the life of the process, so that each size is proven once. */
let childProbe: { key: string; probe: GeometryProbe } | undefined;

/**
 * An adapter on ConPTY, or on Linux on a pty.
 *
 * @throws {UsageError} If an option is missing or unsound.
 */
export function createAdapter(options: PlatformOptions): TerminalAdapter {
  parseArgument(optionsSchema(), options, "The options");
  const { root, directory, record = true, proveSize = record } = options;
  const binding = platformBinding(options);
  const roots = typeof root === "string" ? { [DEFAULT_ROOT_ID]: root } : root;
  return new TerminalAdapter({
    ...options,
    binding,
    hasTerminal: () => Deno.build.os !== "windows" || ConptyBinding.isAvailable(),
    constraints: options.constraints ??
      (roots && cooperationPorts({ roots, directory, resolveDirectory })),
    geometry: proveSize ? platformProbe(binding, options) : undefined,
  });
}

export function platformBinding(origin: Origin = {}): PseudoconsoleBinding {
  return Deno.build.os === "windows"
    ? new ConptyBinding({ inputWatcher: () => inputWatcherCommand(origin) })
    : new PosixPtyBinding();
}

export function platformProbe(
  binding: PseudoconsoleBinding,
  { executable, main }: Origin,
): GeometryProbe {
  if (Deno.build.os !== "windows") return ptyProbe;
  const key = executable ?? main ?? "";
  if (childProbe?.key !== key) {
    const command = roleCommand("__probe", { executable, main });
    const spawn = (launch: Launch) =>
      binding.spawn({ ...launch, environment: helperEnvironment() });
    childProbe = { key, probe: new ChildProbe({ spawn }, command) };
  }
  const { probe } = childProbe;
  return {
    // The bundled host is pinned, and a test shows that it takes on every size in this range.
    measure: (size, signal) =>
      isValidSize(size) && size.columns > 1 && isBundledByDefault(bundledHost)
        ? Promise.resolve(size)
        : probe.measure(size, signal),
  };
}

/** The directory probe on the real file system. */
export function resolveDirectory(path: string): string | undefined {
  try {
    const resolved = Deno.realPathSync(path);
    return Deno.statSync(resolved).isDirectory ? resolved : undefined;
  } catch (error) {
    const { NotFound, NotADirectory } = Deno.errors;
    if (error instanceof NotFound || error instanceof NotADirectory) return undefined;
    throw error;
  }
}
