export type Awaitable<T> = T | PromiseLike<T>;

/**
 * A routine that is synchronous when all that it waits for is. SQLite needs that: a transaction that gave way to
 * the event loop would hold the only write lock while the application tries to take it.
 */
export type Flow<T> = Generator<unknown, T, unknown>;

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === "function";

export const isAsyncIterable = (value: unknown): value is AsyncIterable<unknown> =>
  Symbol.asyncIterator in Object(value);

/** `yield* wait(x)` is a flow's `await x`. */
export function* wait<T>(value: Awaitable<T>): Flow<T> {
  return (isThenable(value) ? yield value : value) as T;
}

export function drive<T>(flow: Flow<T>): Awaitable<T> {
  const first = flow.next();
  return first.done ? first.value : finish(flow, first);
}

async function finish<T>(flow: Flow<T>, first: IteratorResult<unknown, T>): Promise<T> {
  let step = first;
  while (!step.done) {
    step = await Promise.resolve(step.value).then(
      (value) => flow.next(value),
      (error) => flow.throw(error),
    );
  }
  return step.value;
}
