/** Every error that Strandwork raises itself. `code` is stable; messages may change. */
export class StrandworkError extends Error {
  override name = "StrandworkError";
  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Bad input. Nothing was stored. */
export class ValidationError extends StrandworkError {
  override name = "ValidationError";
  constructor(
    readonly field: string,
    readonly problem: string,
  ) {
    super("invalid", `Invalid ${field}: ${problem}`);
  }
}

/** Another transaction got in the way. Nothing was stored; roll back and run the whole transaction again. */
export class ConflictError extends StrandworkError {
  override name = "ConflictError";
  readonly retryable = true;
  constructor(message: string, options?: ErrorOptions) {
    super("conflict", message, options);
  }
}

/** The database could not be reached. Nothing was stored. */
export class UnavailableError extends StrandworkError {
  override name = "UnavailableError";
  readonly retryable = true;
  constructor(message: string, options?: ErrorOptions) {
    super("unavailable", message, options);
  }
}

/** The database refused a write for a reason of its own, which is the `cause`. Nothing was stored. */
export class RefusedError extends StrandworkError {
  override name = "RefusedError";
  constructor(cause: unknown) {
    super("refused", `The database refused the write: ${(cause as Error | null)?.message}`, { cause });
  }
}

/** The connection broke while a write was being committed, so it may or may not be stored. */
export class UnknownOutcomeError extends StrandworkError {
  override name = "UnknownOutcomeError";
  constructor(options?: ErrorOptions) {
    super(
      "unknown_outcome",
      "The connection was lost before the database confirmed the commit. The write may or may not be stored.",
      options,
    );
  }
}

/** The queue's tables are missing, or belong to another version. */
export class SchemaError extends StrandworkError {
  override name = "SchemaError";
  constructor(message: string, options?: ErrorOptions) {
    super("schema", message, options);
  }
}

/** The backend, or its server's version, lacks `feature`. */
export class UnsupportedError extends StrandworkError {
  override name = "UnsupportedError";
  constructor(
    readonly feature: string,
    message: string,
  ) {
    super("unsupported", message);
  }
}

/** Throw it, or a subclass, from a handler to fail the job at once, whatever attempts it has left. */
export class PermanentError extends StrandworkError {
  override name = "PermanentError";
  constructor(message = "The job failed permanently", options?: ErrorOptions) {
    super("permanent", message, options);
  }

  static {
    // `isPermanent` goes by this: a subclass may have any code and name, and may come from another copy of this package.
    Object.defineProperty(PermanentError.prototype, Symbol.for("strandwork.permanent"), { value: true });
  }
}

/**
 * The final failure of a durable step or a child job, as it was stored. Its `name`, `message`, `code`, `stack` and plain
 * fields are those of the error that was thrown there.
 */
export class StepError extends PermanentError {
  [field: string]: unknown;

  constructor(
    readonly step: string,
    failure: { name: string; message: string; code?: string; stack?: string; fields?: Record<string, unknown> },
  ) {
    super(failure.message);
    const { name, code = this.code, stack = `${name}: ${failure.message}` } = failure;
    Object.assign(this, { name, code, stack }, failure.fields, { step });
  }
}

/**
 * What a step throws once its job will not complete, so that the handler's `catch` and `finally` run. Its `code` is the
 * cause: `cancelled`, `expired`, `crashed` or `interrupted`. It is no `StepError`, so that no fallback takes it for one.
 */
export class UnwindingError extends PermanentError {
  override name = "UnwindingError";

  constructor(
    readonly step: string,
    cause: { message: string; code?: string },
  ) {
    super(cause.message);
    Object.assign(this, { code: cause.code ?? this.code });
  }
}

export type AbortCode = "timeout" | "cancelled" | "stopping" | "claim_lost" | "lock_lost";

const abortMessages: Record<AbortCode, string> = {
  timeout: "The job ran past its timeout",
  cancelled: "The job was cancelled",
  stopping: "The worker is stopping",
  claim_lost: "The worker no longer holds this job",
  lock_lost: "The lock is no longer held",
};

/** The `reason` of a job's or a lock's aborted signal. */
export class AbortedError extends StrandworkError {
  override name = "AbortedError";
  declare readonly code: AbortCode;
  constructor(code: AbortCode, message = abortMessages[code]) {
    super(code, message);
  }
}
