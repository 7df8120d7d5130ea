import { checkErrno, Descriptor, libc, O_CLOEXEC, O_NONBLOCK } from "./libc.ts";

export const READABLE = 0x1;
export const WRITABLE = 0x4;
const ONE_SHOT = 1 << 30;
const ADD = 1;
const REMOVE = 2;
const MODIFY = 3;
const MAX_EVENTS = 64;

/** The 32-bit words of a `struct epoll_event`, which is packed on x86-64 alone. */
const EVENT = Deno.build.arch === "x86_64" ? { words: 3, data: 1 } : { words: 4, data: 2 };

interface Waiter {
  readonly events: number;
  readonly resolve: () => void;
}

/**
 * Waits on any number of descriptors with one nonblocking call. A call for each would use up Deno's
 * pool of 32 threads, and then stall every other terminal and all file work.
 */
class Poller {
  #api = libc();
  #epoll = new Descriptor("epoll_create1", this.#api.epoll_create1(O_CLOEXEC));
  #alarm = new Descriptor("eventfd", this.#api.eventfd(0, O_CLOEXEC | O_NONBLOCK));
  #event = new Int32Array(EVENT.words);
  /** Has an entry for each descriptor that epoll knows, even while nothing waits on it. */
  #waiters = new Map<number, Waiter[]>();
  #waiting = 0;
  /** The call to `epoll_wait` that is under way. */
  #turn: Promise<number> | undefined;

  constructor() {
    this.#control(ADD, this.#alarm.fd, READABLE);
  }

  /** Resolves when `events` may have happened, or on {@link forget}: the caller must try and see. */
  ready({ fd }: Descriptor, events: number): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const known = this.#waiters.get(fd);
    const waiters = [...known ?? [], { events, resolve }];
    const wanted = waiters.reduce((all, waiter) => all | waiter.events, ONE_SHOT);
    this.#control(known ? MODIFY : ADD, fd, wanted);
    this.#waiters.set(fd, waiters);
    this.#waiting++;
    if (!this.#turn) void this.#run();
    return promise;
  }

  /**
   * Wakes all that wait on a descriptor. Call this before closing it. Once the result resolves,
   * the descriptor no longer keeps the process alive.
   */
  async forget({ fd }: Descriptor): Promise<void> {
    if (!this.#waiters.has(fd)) return;
    this.#wake(fd);
    this.#waiters.delete(fd);
    this.#control(REMOVE, fd, 0);
    if (this.#waiting > 0) return;
    this.#api.write(this.#alarm.fd, new BigUint64Array([1n]), 8n);
    await this.#turn;
  }

  async #run(): Promise<void> {
    const events = new Int32Array(MAX_EVENTS * EVENT.words);
    while (this.#waiting > 0) {
      this.#turn = this.#api.epoll_wait(this.#epoll.fd, events, MAX_EVENTS, -1);
      // A signal makes this -1, and the loop simply goes round again.
      const count = await this.#turn;
      for (let index = 0; index < count; index++) {
        const fd = events[index * EVENT.words + EVENT.data];
        if (fd === this.#alarm.fd) this.#api.read(fd, new Uint8Array(8), 8n);
        else this.#wake(fd);
      }
    }
    this.#turn = undefined;
  }

  #wake(fd: number): void {
    const waiters = this.#waiters.get(fd)?.splice(0) ?? [];
    this.#waiting -= waiters.length;
    for (const { resolve } of waiters) resolve();
  }

  #control(operation: number, fd: number, events: number): void {
    this.#event[0] = events;
    this.#event[EVENT.data] = fd;
    checkErrno("epoll_ctl", this.#api.epoll_ctl(this.#epoll.fd, operation, fd, this.#event));
  }
}

let shared: Poller | undefined;

/** The one poller of this thread. */
export function poller(): Poller {
  return shared ??= new Poller();
}

/** Whether a read would not have to wait. */
export function hasData({ fd }: Descriptor): boolean {
  return libc().poll(new Int32Array([fd, READABLE]), 1n, 0) > 0;
}
