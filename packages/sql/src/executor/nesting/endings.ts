import { PermanentError, StrandworkError } from "@strandwork/core";

/** Nothing was committed, so the job may be tried again. */
export const endedInside = (options?: ErrorOptions) =>
  new StrandworkError("invalid", "The transaction was ended inside ctx.transaction, and was rolled back", options);

export const committedInside = (options?: ErrorOptions) =>
  Object.assign(
    new PermanentError(
      "The transaction was ended inside ctx.transaction, by a commit or a statement that commits by itself. " +
        "Its writes may have been committed, so the job is not retried",
      options,
    ),
    { code: "committed_early" },
  );

export const leftOpen = () =>
  new StrandworkError(
    "invalid",
    "A transaction that began inside ctx.transaction was neither committed nor rolled back, so everything was rolled back",
  );

export const overlapped = () =>
  new StrandworkError(
    "invalid",
    "A transaction inside ctx.transaction was rolled back while other work used the same tx, so everything was " +
      "rolled back. Await each one before you use tx again",
  );

export const usedLate = () => new StrandworkError("invalid", "This tx cannot be used: its ctx.transaction has ended");
