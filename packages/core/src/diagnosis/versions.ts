import type { VersionInfo } from "../admin/versions.js";
import { plural, quote } from "../support/words.js";
import type { Problem } from "./problem.js";

/** The versions that a later one has followed, and whose code is still needed. */
export function* oldVersions(versions: VersionInfo[]): Generator<Problem> {
  for (const { name, version, latest, unfinished, retriable, pipelines, schedules } of versions) {
    const needs = [
      unfinished && plural(unfinished, "unfinished job"),
      retriable && `${plural(retriable, "failed or cancelled job")} that could be retried`,
      pipelines && plural(pipelines, "pipeline"),
      schedules.length && plural(schedules.length, "schedule"),
    ].filter(Boolean);
    if (latest || !needs.length) continue;
    const message = `Version ${version} of ${quote(name)} still has ${needs.join(", and ")}. Its code is still needed.`;
    yield { kind: "oldVersion", level: "warning", message, name, version };
  }
}
