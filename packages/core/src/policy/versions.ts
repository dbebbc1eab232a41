// A job of version 1 stores nothing about its version. A higher one has `settings.version`, and a route of its own.
import { hash } from "node:crypto";
import type { WorkerDetails } from "../backend/backend.js";
import type { JobSettings } from "../backend/job.js";
import { reservedPrefix } from "./defaults.js";

/** A job's definition, as far as it takes to tell one from another. */
export interface Versioned {
  name: string;
  version?: number;
}

export const versionOf = ({ settings }: { settings: JobSettings }) => settings.version ?? 1;

/** What workers list and claim one version of a job by. The name is hashed, since it may fill the column by itself. */
export const routeFor = (name: string, version = 1) =>
  version === 1 ? name : `${reservedPrefix}v${version}:${hash("sha256", name, "base64url")}`;

export const routeOf = ({ name, version }: Versioned) => routeFor(name, version);

/** The names of a worker's jobs, of whatever version. */
export const jobNamesOf = ({ names, versions = [] }: WorkerDetails) => [
  ...new Set([...names.filter((name) => !name.startsWith(reservedPrefix)), ...versions.map(({ name }) => name)]),
];

/** Every version of the names that have one above 1. */
export function versionsAmong(jobs: Versioned[]): Required<Versioned>[] {
  const names = new Set(jobs.filter(({ version = 1 }) => version > 1).map(({ name }) => name));
  return jobs.filter(({ name }) => names.has(name)).map(({ name, version = 1 }) => ({ name, version }));
}

/** For a message. */
export const nameAndVersion = ({ name, version = 1 }: Versioned) =>
  `${JSON.stringify(name)}${version > 1 ? ` version ${version}` : ""}`;
