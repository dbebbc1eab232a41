// A job may be suspended only when nothing but its waits can move its handler on. JavaScript does not say what a
// function is awaiting, so V8's promise hooks are used to follow the promises that a handler makes and waits for.
import v8 from "node:v8";

/** What is known of a promise that a watched handler has made. */
interface Made {
  readonly by: PlainAwaits;
  /** The count of `reactions` when it was made, or when code last began to run for it. */
  since: number;
  /** The promise that it waits for is another, and decides for it. Unset until that is known. */
  follows?: boolean;
  /** Read only for the few that are still pending when the handler seems to rest. */
  origin?: { stack?: string };
}

const made = new WeakMap<object, Made>();
/** Counts every `await` and `then` of watched handlers. */
let reactions = 0;
let current: PlainAwaits | undefined;
let watching = 0;
let unhook: (() => void) | undefined;

/** Promises that only the outcome of a step settles. */
export abstract class DurablePromise extends Promise<unknown> {}

const madeByHand = /^ +at (new Promise|\w+\.withResolvers) /m;

/** `bare`: nothing was awaited between the making of the promise and this reaction to it. */
interface Reaction {
  awaited: Made | undefined;
  bare: boolean;
}

/** Whether something outside the handler settles the promise, and not an async function, a `then` or `Promise.all`. */
function isExternal({ awaited, bare }: Reaction): boolean {
  if (awaited?.follows !== undefined) return !awaited.follows;
  // An async function that is still pending has awaited something, so a bare promise is that of native code.
  return !awaited || bare || madeByHand.test(awaited.origin?.stack ?? "");
}

function init(promise: Promise<unknown>, parent: Promise<unknown> | undefined) {
  if (!current) return;
  if (!parent) {
    const origin = {};
    Error.captureStackTrace(origin, init);
    return void made.set(promise, { by: current, since: reactions, origin });
  }
  const awaited = made.get(parent);
  if (!(parent instanceof DurablePromise))
    current.pending.set(promise, { awaited, bare: awaited?.since === reactions });
  made.set(promise, { by: current, since: ++reactions, follows: true });
}

/** A reaction is about to run, or the `then` of what a promise was resolved with. */
function before(promise: Promise<unknown>) {
  const own = made.get(promise);
  current = own?.by.isOver ? undefined : own?.by;
  if (own) own.since = reactions;
  current?.pending.delete(promise);
}

function after(promise: Promise<unknown>) {
  const own = current && made.get(promise);
  if (own) own.follows = own.since !== reactions;
  current = undefined;
}

/** To await what is no promise, V8 wraps it in one that looks like a reaction, and for which no code ever runs. */
function settled(promise: Promise<unknown>) {
  made.get(promise)?.by.pending.delete(promise);
}

function hook() {
  try {
    return v8.promiseHooks.createHook({ init, before, after, settled }) as () => void;
  } catch {
    // Bun and Deno have none. A handler there always seems to rest, and `wakeEarlySleeper` makes up for it.
  }
}

/** Calls the queue's own code, or a step's work, whose promises are not the handler's. */
export function unwatched<T>(work: () => T): T {
  return within(undefined, work);
}

function within<T>(watch: PlainAwaits | undefined, work: () => T): T {
  const outer = current;
  current = watch;
  try {
    return work();
  } finally {
    current = outer;
  }
}

/** What one call of a handler awaits, other than steps. */
export class PlainAwaits {
  /** The reactions that have yet to run, each with the promise that it waits for. */
  readonly pending = new Map<object, Reaction>();
  isOver = false;
  #lastStep = 0;

  constructor() {
    if (!watching++) unhook = hook();
  }

  call<T>(handler: () => T): T {
    return within(this, handler);
  }

  noteStep(): void {
    this.#lastStep = reactions;
  }

  /**
   * `latest`: it has awaited something external since it asked for its last step. `earlier`: only before that, so it
   * may be a promise that a library has left lying, or one that the handler itself settles when a step ends.
   */
  get awaiting(): "latest" | "earlier" | undefined {
    let found: "earlier" | undefined;
    for (const [promise, reaction] of this.pending) {
      if (!isExternal(reaction)) continue;
      if ((made.get(promise) as Made).since > this.#lastStep) return "latest";
      found = "earlier";
    }
    return found;
  }

  end(): void {
    if (this.isOver) return;
    this.isOver = true;
    this.pending.clear();
    if (!--watching) unhook?.();
  }
}
