import type { ParsedJob } from "./define.js";

/** A program that makes up job names must not fill the memory. */
const mostKept = 10_000;

/** The definitions that a client has been given, by name. */
export class Definitions {
  readonly #byName = new Map<string, ParsedJob>();
  #latest: ParsedJob | undefined;

  get(name: string): ParsedJob | undefined {
    return this.#byName.get(name);
  }

  /** A bare definition, which only names a job, never takes the place of one with a schema or a handler. */
  note(spec: ParsedJob): ParsedJob {
    if (spec === this.#latest) return spec;
    this.#latest = spec;
    const known = this.#byName.get(spec.name);
    const isWhole = spec.schema ?? spec.run ?? spec.runBatch ?? spec.isolate;
    if (known ? isWhole : this.#byName.size < mostKept) this.#byName.set(spec.name, spec);
    return spec;
  }
}
