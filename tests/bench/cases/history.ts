// What the longest history costs, beside a session that has none.

import { list } from "../../../cli/api/sessions.ts";
import { MAX_SCROLLBACK } from "../../../src/session/protocol/start_options.ts";
import { SMALL } from "../bench.ts";
import { UNCACHED_DURE } from "../contenders.ts";
import { largeWrites } from "../inputs.ts";
import { timed } from "../measure.ts";
import { privateMegabytes } from "../process_stats.ts";
import { TARGETS } from "../targets.ts";
import { launch } from "./launch.ts";

const LINES_PER_FLOOD = 50_000;

export async function longHistory(bench) {
  const lines = bench.count(MAX_SCROLLBACK);
  const options = ["--scrollback", `${MAX_SCROLLBACK}`];
  const apps = { none: await bench.detached(options), dure: await bench.detached(options) };
  const line = () => `${bench.inputs.letters(100)}\r\n`;
  await bench.flood(apps.dure, largeWrites(Array.from({ length: LINES_PER_FLOOD }, line)));
  for (let done = LINES_PER_FLOOD; done < lines; done += LINES_PER_FLOOD) {
    await bench.flood(apps.dure);
  }
  const ofEach = (sample) =>
    Object.fromEntries(Object.entries(apps).map(([name, app]) => [name, () => sample(app)]));

  const pids = new Map((await list({ home: bench.home })).map(({ id, pid }) => [id, pid]));
  const memory = ofEach(({ session }) => privateMegabytes(pids.get(session.id)));
  await bench.compare(`Private memory with ${lines} lines`, memory, {
    rounds: 1,
    unit: "MB",
    targets: TARGETS.historyMemory,
  });

  let columns = 40;
  const resize = ({ session }) => timed(() => session.resize({ columns: columns++, rows: 24 }));
  const targets = TARGETS.longHistory;
  await bench.compare("Library: resize", ofEach(resize), { rounds: 50, targets });

  const shell = await bench.attached(bench.keepers[0], SMALL, { asShell: true });
  const resume = async (app) => {
    await app.session.resize({ columns: 120, rows: 30 });
    const until = await bench.flood(app, ["> "]);
    const command = [...UNCACHED_DURE, "resume", `${app.session.id}`, "--history", "200"];
    return await launch(bench, shell, command, { until, leave: () => app.session.detach() });
  };
  await bench.compare("resume --history 200, narrower", ofEach(resume), { rounds: 9, targets });

  const { session } = apps.dure;
  await bench.compare("The whole history", {
    "peek": () => bench.timeDure("peek", `${session.id}`, "--scrollback"),
    "peek --join": () => bench.timeDure("peek", `${session.id}`, "--scrollback", "--join"),
    "read": () => bench.timeDure("read", `${session.id}`),
    "library": () => timed(() => session.peek({ scrollback: true })),
  }, { rounds: 1, warmUp: 0 });
}
