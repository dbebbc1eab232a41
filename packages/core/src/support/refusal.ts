import { RefusedError, StrandworkError, ValidationError } from "../errors.js";

/** Our other errors speak of the database as a whole, and not of what was written. */
export const isRefusal = (error: unknown) =>
  !(error instanceof StrandworkError) || error instanceof RefusedError || error instanceof ValidationError;
