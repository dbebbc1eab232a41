import { hostname } from "node:os";
import { z } from "zod";
import type { Backend } from "../backend/backend.js";
import type { LockStore } from "../backend/locks.js";
import { AbortedError, StrandworkError } from "../errors.js";
import { defuse } from "../support/callbacks.js";
import { callback, checkKey, type Duration, duration, durationFrom, key, parse } from "../support/input.js";
import { Loop } from "../support/loop.js";
import { after, pollWithin } from "../support/time.js";

export interface Lock {
  readonly name: string;
  /** Higher than that of every earlier holder. Pass it to whatever the lock guards, to fence them off. */
  readonly token: number;
  /** Aborted shortly before the lock expires, and when it is found to be lost. */
  readonly signal: AbortSignal;
  /** Restarts its `ttl`, or sets another. Says whether the lock was still held. */
  renew(ttl?: Duration): Promise<boolean>;
  /** Says whether the lock was still held. */
  release(): Promise<boolean>;
}

export interface LockOptions {
  /** Default 30 s. */
  ttl?: Duration;
  /** How long to keep trying for a lock that is held. Default: not at all. */
  wait?: Duration;
  /** Shown by `list`. Default: the host name and process id. */
  owner?: string;
}

export interface LockInfo {
  name: string;
  owner: string;
  token: number;
  acquiredAt: Date;
  expiresAt: Date;
}

/** `withLock` could not get the lock, so its callback was not run. */
export class LockHeldError extends StrandworkError {
  override name = "LockHeldError";
  constructor(readonly lock: string) {
    super("lock_held", `The lock ${JSON.stringify(lock)} is held by someone else`);
  }
}

const ttlSchema = durationFrom(1);
const lockOptions = z.strictObject({
  ttl: ttlSchema.default(30_000),
  wait: duration.default(0),
  owner: key.optional(),
});

class HeldLock implements Lock {
  readonly #controller = new AbortController();
  readonly #store: LockStore;
  #cancelExpiry = () => {};
  /** By `performance.now()`. */
  #heldUntil = 0;
  #letGo: Promise<boolean> | undefined;

  constructor(
    store: LockStore,
    readonly name: string,
    readonly token: number,
    readonly ttl: number,
    askedAt: number,
  ) {
    this.#store = store;
    this.#expireAfter(askedAt, ttl);
  }

  get signal() {
    return this.#controller.signal;
  }

  async renew(given?: Duration): Promise<boolean> {
    const ttl = given === undefined ? this.ttl : parse(ttlSchema, given, "ttl");
    if (this.signal.aborted) return false;
    const askedAt = performance.now();
    if (await this.#store.renew(this.name, this.token, ttl)) this.#expireAfter(askedAt, ttl);
    else this.#lose();
    return !this.signal.aborted;
  }

  /** For a grant that was slow to come, as behind SQLite's one writer: only the store knows how much of it is left. */
  async confirm(): Promise<void> {
    this.#cancelExpiry();
    await this.renew();
  }

  release(): Promise<boolean> {
    this.#cancelExpiry();
    const lost = this.signal.aborted;
    const inTime = performance.now() < this.#heldUntil;
    const releasing = this.#store.release(this.name, this.token);
    // If the store cannot say, the holder's own clock does. An unreleased lock expires.
    this.#letGo ??= releasing.catch(() => inTime).then((held) => held && !lost);
    return releasing;
  }

  /** Releases it. Says whether it was held all the way until its first release, which its holder may have made. */
  async finish(): Promise<boolean> {
    await this.release().catch(() => {});
    return (await this.#letGo) === true;
  }

  #lose() {
    this.#controller.abort(new AbortedError("lock_lost"));
  }

  /** Counts from before the request and leaves a margin, so the holder hears of it before anyone else can get in. */
  #expireAfter(askedAt: number, ttl: number) {
    this.#cancelExpiry();
    this.#heldUntil = askedAt + ttl - Math.min(ttl / 10, 1000);
    this.#cancelExpiry = after(this.#heldUntil - performance.now(), () => this.#lose(), { unref: true });
  }
}

async function holding<T>(lock: HeldLock, work: (lock: Lock) => T): Promise<Awaited<T>> {
  // Soon enough that a forced release is noticed, however long the ttl.
  const interval = Math.min(lock.ttl / 4, 5000);
  // Failures need no report of their own: the signal is aborted if they go on.
  const ignore = () => {};
  const renewals = new Loop(async () => ((await lock.renew()) ? interval : Infinity), ignore, interval);
  renewals.sleep(interval);
  let result: Awaited<T>;
  let held: boolean;
  try {
    lock.signal.throwIfAborted();
    result = await work(lock);
  } finally {
    void renewals.stop();
    held = await lock.finish();
  }
  if (!held) throw new AbortedError("lock_lost");
  return result;
}

export class Locks {
  readonly #backend: Backend;

  /** @internal */
  constructor(backend: Backend) {
    this.#backend = backend;
  }

  get #store(): LockStore {
    const backend = this.#backend;
    return backend.locks;
  }

  /** `null` if someone else holds it. It is not renewed for you. */
  async tryAcquire(name: string, options: LockOptions = {}): Promise<Lock | null> {
    const parsed = parse(lockOptions, options);
    return (await this.#acquireFirst([checkKey("name", name)], parsed))?.lock ?? null;
  }

  /** Holds and renews the lock while `work` runs. Throws `LockHeldError` if someone else holds it, and `lock_lost` if it was lost. */
  async withLock<T>(name: string, work: (lock: Lock) => T, options: LockOptions = {}): Promise<Awaited<T>> {
    parse(callback(), work, "work");
    const lock = await this.tryAcquire(name, options);
    if (!lock) throw new LockHeldError(name);
    return holding(lock as HeldLock, work);
  }

  /** Runs `work` for the first id whose lock, `namespace:id`, is free. Gives `null` if none is. */
  async withFirstAvailable<Id extends string | number, T>(
    namespace: string,
    ids: readonly Id[],
    work: (id: Id, lock: Lock) => T,
    options: LockOptions = {},
  ): Promise<{ id: Id; result: Awaited<T> } | null> {
    const parsed = parse(lockOptions, options);
    checkKey("namespace", namespace);
    parse(callback(), work, "work");
    const names = parse(z.array(z.union([z.string(), z.number()])), ids, "ids").map((id, i) =>
      checkKey(`ids[${i}]`, `${namespace}:${id}`),
    );
    const first = await this.#acquireFirst(names, parsed);
    if (!first) return null;
    const id = ids[first.index] as Id;
    return { id, result: await holding(first.lock, (lock) => work(id, lock)) };
  }

  async isLocked(name: string): Promise<boolean> {
    return (await this.#store.list(checkKey("name", name))).length > 0;
  }

  async list(): Promise<LockInfo[]> {
    const locks = await this.#store.list();
    return locks.map((lock) => ({
      ...lock,
      acquiredAt: new Date(lock.acquiredAt),
      expiresAt: new Date(lock.expiresAt),
    }));
  }

  /** Its holder finds out at its next renewal. Says whether it was held. */
  async forceRelease(name: string): Promise<boolean> {
    return this.#store.release(checkKey("name", name), null);
  }

  async #acquireFirst(names: string[], options: z.output<typeof lockOptions>) {
    const attempt = async () => {
      for (const [index, name] of names.entries()) {
        const lock = await this.#acquire(name, options);
        if (lock) return { index, lock };
      }
      return null;
    };
    if (!options.wait) return attempt();
    let latest: ReturnType<typeof attempt> | undefined;
    const first = await pollWithin(() => (latest = attempt()), options.wait);
    // A lock that is granted after the caller has given up would be held by no one until it expired.
    if (!first) defuse(latest?.then((late) => late?.lock.release()));
    return first;
  }

  async #acquire(name: string, { ttl, owner }: z.output<typeof lockOptions>): Promise<HeldLock | null> {
    const askedAt = performance.now();
    const token = await this.#store.acquire(name, owner ?? `${hostname()}:${process.pid}`, ttl);
    if (token === null) return null;
    const lock = new HeldLock(this.#store, name, token, ttl, askedAt);
    if (performance.now() - askedAt > ttl / 2) await lock.confirm();
    return lock;
  }
}
