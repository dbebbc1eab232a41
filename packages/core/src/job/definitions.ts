import type { ParsedJob } from "./define.js";

/** A program that makes up job names must not fill the memory. */
const mostKept = 10_000;

/** It only names a job, as in a producer that lacks the real definition, and so says nothing of its schema or keys. */
export const isBare = ({ schema, run, runBatch, isolate, strand, singleton, concurrency, fairness }: ParsedJob) =>
  (schema ?? run ?? runBatch ?? isolate ?? strand ?? singleton ?? concurrency ?? fairness) === undefined;

/** The definitions that a client has been given, by name. */
export class Definitions {
  readonly #byName = new Map<string, ParsedJob>();
  #latest: ParsedJob | undefined;

  get(name: string): ParsedJob | undefined {
    return this.#byName.get(name);
  }

  note(spec: ParsedJob): ParsedJob {
    if (spec === this.#latest) return spec;
    this.#latest = spec;
    if (!isBare(spec) && (this.#byName.size < mostKept || this.#byName.has(spec.name)))
      this.#byName.set(spec.name, spec);
    return spec;
  }
}
