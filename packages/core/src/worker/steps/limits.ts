/** Of one job. Every run reads them all. */
export const mostSteps = 25_000;
export const mostStepBytes = 32 * 2 ** 20;

/** How many jobs may wait for each other in one chain of calls. */
export const deepestCall = 100;

/** A journal beyond either of these is not deleted in the commit that ends its job, which other jobs share. */
export const smallJournal = { steps: 50, bytes: 2 ** 18 };

/** How long the sleeps and the waits for events of a `catch` or `finally` may last in all, while the undos wait. */
export const longestCleanupWait = 3_600_000;
