import { routeFor, routeOf } from "../policy/versions.js";
import type { ParsedJob } from "./define.js";

/** A program that makes up job names must not fill the memory. */
const mostKept = 10_000;

/** It only names a job, as in a producer that lacks the real definition, and so says nothing of its schema or keys. */
export const isBare = ({ schema, run, runBatch, isolate, strand, singleton, concurrency, fairness }: ParsedJob) =>
  (schema ?? run ?? runBatch ?? isolate ?? strand ?? singleton ?? concurrency ?? fairness) === undefined;

/** The definitions that a client has been given, by name and version. */
export class Definitions {
  readonly #byRoute = new Map<string, ParsedJob>();
  #latest: ParsedJob | undefined;

  get(name: string, version: number): ParsedJob | undefined {
    return this.#byRoute.get(routeFor(name, version));
  }

  note(spec: ParsedJob): ParsedJob {
    if (spec === this.#latest) return spec;
    this.#latest = spec;
    const route = routeOf(spec);
    if (!isBare(spec) && (this.#byRoute.size < mostKept || this.#byRoute.has(route))) this.#byRoute.set(route, spec);
    return spec;
  }
}
