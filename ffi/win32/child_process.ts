import type { ChildProcess } from "../../src/ports/child_process.ts";
import { createProcess, exitCodeOf } from "./create_process.ts";
import { waitForExit } from "./exit_watch.ts";
import { GENERIC_READ_WRITE, type Handle, openHandle } from "./handle.ts";
import { createLifetimeJob } from "./job.ts";
import { explainLaunchFailure, planLaunch } from "./launch.ts";
import { Pipe, randomPipeName } from "./pipe.ts";
import { inheritableAttributes } from "./security.ts";

/** Such a process ignores Ctrl+C, so that its parent decides when it ends. */
const CREATE_NEW_PROCESS_GROUP = 0x200;

/**
 * Starts a program on three pipes and on this console, where it can ask for a password. It ends
 * with this process, as does all that it starts.
 */
export function startWindowsChild(command: readonly string[]): ChildProcess {
  const plan = planLaunch({ command });
  using childEnds = new DisposableStack();
  using unlessStarted = new DisposableStack();
  const open = (): [Pipe, Handle] => {
    const name = randomPipeName("dure-child");
    const pipe = Pipe.create(name, { first: true, single: true });
    unlessStarted.defer(() => void pipe.close());
    const options = { access: GENERIC_READ_WRITE, share: 0, security: inheritableAttributes() };
    return [pipe, childEnds.use(openHandle(name, options))];
  };
  const [[input, stdin], [output, stdout], [errors, stderr]] = [open(), open(), open()];
  const job = unlessStarted.use(createLifetimeJob(true));
  let process: Handle;
  try {
    const stdio = [stdin, stdout, stderr] as const;
    ({ process } = createProcess({ ...plan, job, stdio, flags: CREATE_NEW_PROCESS_GROUP }));
  } catch (error) {
    throw explainLaunchFailure(plan.image, error);
  }
  const resources = unlessStarted.move();
  return {
    read: () => output.read(),
    readError: () => errors.read(),
    write: (bytes) => input.write(bytes),
    close: () => Promise.resolve(resources.dispose()),
    exited: waitForExit(process).then(() => {
      using _process = process;
      return exitCodeOf(process);
    }),
  };
}
