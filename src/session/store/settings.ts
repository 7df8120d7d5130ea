import type { Chord } from "../../keys/chord.ts";
import type { Folder } from "../../ports/folder.ts";
import type { ConsoleHostKind } from "../../ports/pseudoconsole.ts";

export interface Settings {
  /** The key that leaves a session running and gives the terminal back. There is none by default. */
  readonly detachKey?: Chord;
  /** The key that opens the session picker from any app. There is none by default. */
  readonly switchKey?: Chord;
  /** Lines of history that a session keeps. */
  readonly scrollback: number;
  /** How long a session whose app has ended waits to be collected, or an interrupted one is kept. */
  readonly lingerHours: number;
  readonly consoleHost?: ConsoleHostKind;
}

export const DEFAULT_SETTINGS: Settings = { scrollback: 10_000, lingerHours: 168 };
export const CONFIG_FILE = "config.jsonc";

/** The defaults, overridden by the store's config file. Throws if that is unreadable or wrong. */
export async function loadSettings(folder: Folder): Promise<Settings> {
  const text = await folder.read(CONFIG_FILE);
  if (text === undefined) return DEFAULT_SETTINGS;
  const { parseConfig } = await import("./config.ts");
  const given = parseConfig(text, folder.pathOf(CONFIG_FILE));
  return given ? { ...DEFAULT_SETTINGS, ...given } : DEFAULT_SETTINGS;
}
