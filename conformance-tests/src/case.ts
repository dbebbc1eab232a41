import type { Backend } from "@strandwork/core/internal";
import type { Subject } from "@strandwork/core/testing";
import type { Trial } from "./trial.js";

export const promises = {
  lost: "Nothing is lost",
  stale: "Nothing stale is written",
  keys: "Keys are exact",
  transactions: "An application's open transaction stalls no worker",
  claims: "A claim takes the right job, whatever waits",
  same: "Every backend behaves the same",
} as const;

type OptionalKeys<T> = { [K in keyof T]-?: undefined extends T[K] ? K : never }[keyof T];

/** An optional member of the backend or of the subject, or the opposite of `singleWriter` or of `sharesClock`. */
export type Need = OptionalKeys<Backend> | OptionalKeys<Subject> | "manyWriters" | "ownClock";

/** `driver`: it checks what a SQL driver can get wrong: values, counts of rows, ids, errors, transactions or hints. */
export const tags = ["driver"] as const;
export type Tag = (typeof tags)[number];

export interface Case {
  promise: keyof typeof promises;
  /** Says what must hold, so that a failure points at the fault. */
  name: string;
  /** Sets of cases are chosen by these, so that rewording a name changes no set. */
  tags?: Tag[];
  needs?: Need[];
  /** It takes a minute or more on a database server. */
  long?: boolean;
  /** Milliseconds. Default 60,000. */
  timeout?: number;
  run(trial: Trial): Promise<void>;
}

export const tagged = (tag: Tag, testCase: Case): Case => ({ ...testCase, tags: [...(testCase.tags ?? []), tag] });
