import type { Socket } from "../../driver.js";

export class SilenceError extends Error {
  constructor(ms: number) {
    super(`The database did not answer within ${Math.round(ms)} ms`);
  }
}

export function answered<T>(promise: Promise<T>, ms: number): Promise<T> {
  if (ms === Infinity) return promise;
  return new Promise((resolve, reject) => {
    // After a blocked event loop, timers fire before sockets are read. The answer may be there already.
    const timer = setTimeout(() => setTimeout(() => reject(new SilenceError(ms)), 20), ms);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/**
 * The statements of a user's `work` have no time limit of ours, so on a connection that has gone silent it would wait
 * for ever, under a lease that is still renewed. Destroying the socket fails its statement.
 */
export async function whileAnswering<T>(socket: Socket | undefined, ms: number, work: () => T): Promise<Awaited<T>> {
  if (!socket) return await work();
  let seen = -1;
  let quiet = 0;
  const watch = setInterval(() => {
    const traffic = socket.bytesRead + socket.bytesWritten;
    quiet = traffic === seen ? quiet + 1 : 0;
    seen = traffic;
    if (quiet >= 4) socket.destroy(new SilenceError(ms));
  }, ms / 4).unref();
  try {
    return await work();
  } finally {
    clearInterval(watch);
  }
}
