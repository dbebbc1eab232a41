import type { InboxStats, QueueStats, WorkerInfo } from "@strandwork/core";
import type { Child } from "hono/jsx";
import { bounded, duration, plural, relative } from "../format.js";
import type { Query } from "../query.js";
import type { PipelineRow, ScheduleRow } from "../rows.js";
import { Link } from "./basics.js";

export const longWait = 5 * 60_000;

export const servers = (workers: WorkerInfo[], queue: string) =>
  workers.filter((worker) => worker.alive && worker.queues.includes(queue)).length;

export const isOverdue = ({ nextAt }: ScheduleRow) => nextAt !== null && nextAt.getTime() < Date.now() - 60_000;

export interface Signs {
  queues: QueueStats[];
  workers: WorkerInfo[];
  limits: { key: string; limit: number }[];
  pauses: { key: string; until: Date }[];
  schedules: ScheduleRow[];
  halted: PipelineRow[];
  inbox: InboxStats[];
}

interface Concern {
  tone: "failed" | "blocked";
  subject: Child;
  text: string;
  to: string;
  query?: Query;
  /** Tells apart concerns that link to one page. */
  key?: string;
}

const named = (kind: string, name: string) => (
  <>
    {kind} <bdi>{name}</bdi>
  </>
);

function queueConcern(queue: QueueStats, workers: WorkerInfo[]): Concern[] {
  const about = { subject: named("Queue", queue.name), to: "/jobs", query: { queue: queue.name } };
  if (queue.paused) return [{ ...about, tone: "blocked", text: "is paused." }];
  if (queue.ready + queue.blocked && !servers(workers, queue.name)) {
    // Jobs with a fairness key stay blocked until a worker is about to take them.
    const kind = queue.blocked ? "waiting job" : "ready job";
    const text = `has ${plural(queue.ready + queue.blocked, kind, bounded)} and no live worker.`;
    return [{ ...about, tone: "failed", text }];
  }
  if (queue.oldestWait < longWait) return [];
  return [{ ...about, tone: "blocked", text: `has a job that has been ready for ${duration(queue.oldestWait)}.` }];
}

function concernsOf({ queues, workers, limits, pauses, schedules, halted, inbox }: Signs): Concern[] {
  const concerns = queues.flatMap((queue) => queueConcern(queue, workers));
  for (const { name, count } of inbox.filter(({ served }) => !served)) {
    const text = `has ${plural(count, "row", bounded)} in the inbox and no live worker.`;
    concerns.push({ tone: "failed", subject: named("Job", name), text, to: "/workers", key: name });
  }
  const lost = workers.filter((worker) => !worker.alive).length;
  if (lost) concerns.push({ tone: "failed", subject: plural(lost, "worker"), text: "went silent.", to: "/workers" });
  for (const { key } of limits.filter(({ limit }) => limit === 0)) {
    concerns.push({ tone: "blocked", subject: named("Key", key), text: "is stopped by a limit of 0.", to: "/keys" });
  }
  for (const { key, until } of pauses) {
    const text = `is paused. The pause ends ${relative(until)}.`;
    concerns.push({ tone: "blocked", subject: named("Key", key), text, to: "/keys", key });
  }
  const overdue = schedules.filter(isOverdue).length;
  if (overdue) {
    const text = "should have fired over a minute ago.";
    concerns.push({ tone: "failed", subject: plural(overdue, "schedule"), text, to: "/schedules" });
  }
  const [latest, ...others] = halted;
  if (latest) {
    concerns.push({
      tone: "failed",
      subject: named("Pipeline", `${latest.name} #${latest.id}`),
      ...(others.length
        ? { text: "and others are halted.", to: "/pipelines", query: { status: "halted" } }
        : { text: "is halted.", to: `/pipelines/${latest.id}` }),
    });
  }
  return concerns.sort((a, b) => Number(b.tone === "failed") - Number(a.tone === "failed"));
}

export function Attention(signs: Signs) {
  const concerns = concernsOf(signs);
  if (!concerns.length) return null;
  return (
    <ul class="attention" aria-label="Needs attention">
      {concerns.slice(0, 8).map(({ tone, subject, text, to, query, key }) => (
        <li class={tone} data-key={JSON.stringify([to, query, key])}>
          <Link to={to} query={query}>
            {subject}
          </Link>{" "}
          {text}
        </li>
      ))}
      {concerns.length > 8 && <li>And {concerns.length - 8} more.</li>}
    </ul>
  );
}
