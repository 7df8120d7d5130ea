import type { Clock } from "../../ports/clock.ts";
import type { LogFile } from "../../ports/folder.ts";
import type { Host } from "../../ports/host.ts";
import type { Pseudoconsole } from "../../ports/pseudoconsole.ts";
import type { Size } from "../../support/size.ts";
import type { ScreenFactory } from "../../terminal/screen_model.ts";
import type { ShellStart } from "../shell/shell_start.ts";
import type { Banner } from "./banner.ts";
import type { RecordParts } from "./record_writer.ts";

/** What a start has put together, and a session is made from. */
export interface SessionParts extends RecordParts {
  readonly host: Host;
  readonly clock: Clock;
  readonly app: Pseudoconsole;
  readonly size: Size;
  readonly scrollback: number;
  readonly lingerHours: number;
  readonly log?: LogFile;
  readonly banner?: Banner;
  readonly shell?: ShellStart;
  readonly loadScreen: () => Promise<ScreenFactory>;
}
