/** Counts stop just beyond this, and groups are drawn from this many jobs. */
export const countLimit = 10_000;
