import type { Clock } from "../../ports/clock.ts";
import type { LogFile } from "../../ports/folder.ts";
import type { Pseudoconsole } from "../../ports/pseudoconsole.ts";
import type { Size } from "../../support/size.ts";
import type { ScreenFactory } from "../../terminal/screen_model.ts";
import type { ShellStart } from "../shell/shell_start.ts";
import type { SessionRecord } from "../store/record.ts";
import type { Store } from "../store/store.ts";
import type { Banner } from "./banner.ts";

/** What a start has put together, and a session is made from. */
export interface SessionParts {
  readonly clock: Clock;
  readonly store: Store;
  readonly record: SessionRecord;
  readonly app: Pseudoconsole;
  readonly size: Size;
  readonly scrollback: number;
  readonly lingerHours: number;
  readonly log?: LogFile;
  readonly banner?: Banner;
  readonly shell?: ShellStart;
  readonly loadScreen: () => Promise<ScreenFactory>;
}
