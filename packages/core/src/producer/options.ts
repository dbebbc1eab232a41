import { isPromise } from "node:util/types";
import { z } from "zod";
import type { AnyJob, JobDefinition } from "../job/define.js";
import { type JobOptions, jobOptions } from "../job/options.js";

export interface TransactionOption {
  /**
   * Your open transaction. The job exists if and only if it commits. Inside `ctx.transaction` or a step's transaction,
   * that is the default, and `false` opts out.
   */
  tx?: object | false;
}

export interface EnqueueOptions extends JobOptions, TransactionOption {}

type InputOf<Job> = Job extends JobDefinition<infer _Payload, infer _Result, infer Input> ? Input : never;

export type EnqueueItem<Job extends AnyJob = AnyJob> = Job extends AnyJob
  ? { job: Job; options?: JobOptions } & (undefined extends InputOf<Job>
      ? { payload?: InputOf<Job> }
      : { payload: InputOf<Job> })
  : never;

export type PayloadAnd<Input, Options> = undefined extends Input
  ? [payload?: Input, options?: Options]
  : [payload: Input, options?: Options];

/** The `tx` of a write from inside a handler's transaction whose callback has thrown. */
export const rolledBack = {};

const transactionOr = (other: (value: unknown) => boolean) =>
  z
    .custom<object>((value) => Object(value) === value || other(value), "expected a transaction")
    .refine((value) => !isPromise(value), "is a promise of a transaction; await it first");

// A null here is a transaction that was never opened, and the job would silently escape it.
export const transaction = transactionOr(() => false);
const tx = transactionOr((value) => value === false)
  .refine(
    (value) => value !== rolledBack,
    "the transaction that this call is part of has been rolled back. Give tx: false for a write that must not depend on it",
  )
  .transform((value): object | undefined => value || undefined)
  .optional();
export const txOptions = z.strictObject({ tx });
export const enqueueOptions = jobOptions.extend({ tx });
