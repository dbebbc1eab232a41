// A notice says that a job has failed for good, and lasts until a worker has announced that and its hooks have returned.

/** How long a notice that no worker has ever taken waits for one. */
export const noticeKept = 30 * 86_400_000;

/** A hook that kills its worker is given up after this many calls. */
export const mostTakes = 5;

/** One that was taken before goes alone, so that a hook which kills its worker uses up no other notice's takes. */
export function noticesToTake<T extends { takes: number }>(free: T[]): T[] {
  const fresh = free.filter(({ takes }) => takes === 0);
  return fresh.length ? fresh : free.slice(0, 1);
}
