import type { GeometryProbe } from "../../src/ports/geometry.ts";
import { type InputState, MAX_UNREAD_COUNT } from "../../src/ports/pseudoconsole.ts";
import type { Size } from "../../src/support/size.ts";
import {
  checkErrno,
  cString,
  Descriptor,
  libc,
  O_CLOEXEC,
  O_NOCTTY,
  O_NONBLOCK,
  O_RDWR,
  PosixError,
} from "./libc.ts";
import { hasData } from "./poller.ts";

const TIOCGWINSZ = 0x5413n;
const TIOCSWINSZ = 0x5414n;
const FIONREAD = 0x541bn;
const ICANON = 0x2;
/** The places of `c_iflag` and `c_lflag` in a `termios`. */
const INPUT_FLAGS = 0;
const LOCAL_FLAGS = 3;
const IUTF8 = 0x4000;
const TCSANOW = 0;

/** The two ends of a pseudoterminal. */
export class Pty implements Disposable {
  /** Our end, which never blocks. */
  readonly master: Descriptor;
  /** Where the app finds its end, as a C string. */
  readonly path: Uint8Array<ArrayBuffer> = new Uint8Array(64);
  /** Held open so that an app which closes its own streams does not end the output early. */
  #slave: Descriptor;

  constructor(size: Size) {
    const api = libc();
    const flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    using undo = new DisposableStack();
    this.master = undo.use(
      new Descriptor("open /dev/ptmx", api.open(cString("/dev/ptmx"), flags | O_NONBLOCK)),
    );
    checkErrno("unlockpt", api.unlockpt(this.master.fd));
    const failure = api.ptsname_r(this.master.fd, this.path, BigInt(this.path.length));
    if (failure !== 0) throw new PosixError("ptsname_r", failure);
    this.#slave = undo.use(new Descriptor("open /dev/pts", api.open(this.path, flags)));

    // Without this, Backspace in a cooked line erases one byte of a character.
    const termios = this.#termios();
    termios[INPUT_FLAGS] |= IUTF8;
    checkErrno("tcsetattr", api.tcsetattr(this.#slave.fd, TCSANOW, termios));

    this.resize(size);
    undo.move();
  }

  /** The size as the app's end reports it. */
  get size(): Size {
    const window = new Uint16Array(4);
    checkErrno("TIOCGWINSZ", libc().ioctl(this.#slave.fd, TIOCGWINSZ, window));
    return { columns: window[1], rows: window[0] };
  }

  /** In line mode, only finished lines count as unread. */
  get inputState(): InputState {
    // The kernel hands input over in the background. A poll waits for that, and FIONREAD does not.
    hasData(this.#slave);
    const count = new Int32Array(1);
    checkErrno("FIONREAD", libc().ioctl(this.#slave.fd, FIONREAD, count));
    return {
      isLineMode: (this.#termios()[LOCAL_FLAGS] & ICANON) !== 0,
      unread: Math.min(count[0], MAX_UNREAD_COUNT),
    };
  }

  resize({ columns, rows }: Size): void {
    const window = new Uint16Array([rows, columns, 0, 0]);
    checkErrno("TIOCSWINSZ", libc().ioctl(this.master.fd, TIOCSWINSZ, window));
  }

  [Symbol.dispose](): void {
    this.#slave[Symbol.dispose]();
    this.master[Symbol.dispose]();
  }

  #termios(): Uint32Array<ArrayBuffer> {
    const termios = new Uint32Array(16);
    checkErrno("tcgetattr", libc().tcgetattr(this.#slave.fd, termios));
    return termios;
  }
}

/** The kernel keeps one size for both ends, so a child could learn no more than this does. */
export const ptyProbe: GeometryProbe = {
  measure: (size) =>
    Promise.try(() => {
      using pty = new Pty(size);
      return pty.size;
    }),
};
