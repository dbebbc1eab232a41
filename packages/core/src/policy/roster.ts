import { hash } from "node:crypto";
import type { WorkerDetails } from "../backend/backend.js";
import type { Job } from "../backend/job.js";
import type { LineFilter } from "../backend/lines.js";
import type { Service } from "../backend/roster.js";
import { cursorOf, shapeName } from "./cursor.js";
import { reservedPrefix } from "./defaults.js";

export const suits = (
  { routes, minPriority = -Infinity, maxPriority = Infinity }: LineFilter,
  route: string,
  priority: number,
) => priority >= minPriority && priority <= maxPriority && routes.includes(route);

/** A job, or a line, which has no `settings` because its jobs may differ in them. */
export type Work = Pick<Job, "queue" | "name" | "priority"> & Partial<Pick<Job, "route" | "settings">>;

export function isServed(services: Service[], { queue, name, route, priority, settings }: Work): boolean {
  const cursor = settings && cursorOf(settings);
  const takesShape = ({ shapes, halting }: Service) =>
    !cursor ||
    shapes.includes(shapeName(cursor.pipeline, cursor.shape)) ||
    (halting.includes(route ?? name) && !cursor.waits);
  return services.some(
    (service) => suits(service, route ?? name, priority) && service.queues.includes(queue) && takesShape(service),
  );
}

function serviceOf({ queues, names, pipelines, halting = [], minPriority, maxPriority }: WorkerDetails): Service {
  const shapes = names.filter((name) => pipelines.some((pipeline) => name.startsWith(shapeName(pipeline, ""))));
  return {
    queues: queues.toSorted(),
    routes: names.toSorted(),
    shapes: shapes.sort(),
    halting: halting.map((name) => reservedPrefix + name).sort(),
    minPriority,
    maxPriority,
  };
}

const includesAll = (all: string[], some: string[]) => new Set([...all, ...some]).size === all.length;

const covers = (a: Service, b: Service) =>
  (a.minPriority ?? -Infinity) <= (b.minPriority ?? -Infinity) &&
  (a.maxPriority ?? Infinity) >= (b.maxPriority ?? Infinity) &&
  includesAll(a.queues, b.queues) &&
  includesAll(a.routes, b.routes) &&
  includesAll(a.halting, b.halting);

/** Which jobs some live worker takes. Workers that are alike count once, so it changes only with a deploy or an outage. */
export class Roster {
  readonly services: Service[];
  readonly digest: string;

  constructor(readonly text: string) {
    this.services = JSON.parse(text);
    this.digest = hash("sha256", text, "base64url");
  }

  /** `undefined` if they take no job. A slot is then of no use to anyone, and the last roster can stand. */
  static of(workers: WorkerDetails[]): Roster | undefined {
    const services = workers
      .filter(({ queues, names, stopping }) => queues.length && names.length && !stopping)
      .map(serviceOf);
    const distinct = [...new Set(services.map((service) => JSON.stringify(service)))];
    return distinct.length ? new Roster(`[${distinct.sort().join(",")}]`) : undefined;
  }

  /** Whether it may serve a job that the other does not. */
  exceeds(other: Roster): boolean {
    return this.services.some((service) => !other.services.some((theirs) => covers(theirs, service)));
  }
}
