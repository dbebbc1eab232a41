import {
  cancelPipeline,
  compareIds,
  forgetting,
  newPipeline,
  outputTopic,
  type PipelineGateStore,
  type PipelineRecord,
  type PipelineStart,
  type PipelineStarted,
  type PipelineStore,
  pipelineNudge,
  revivePipeline,
  type Sequel,
  sequelNudges,
  undoRecheck,
} from "@strandwork/core/backend";
import type { Tables } from "./tables.js";

const fanInKey = (pipelineId: string, topic: string) => pipelineNudge(pipelineId, topic).key;

function addRecord(tables: Tables, pipelineId: string, record: PipelineRecord) {
  const topics = tables.records.get(pipelineId) ?? new Map<string, Map<string, PipelineRecord>>();
  const records = topics.get(record.topic) ?? new Map<string, PipelineRecord>();
  tables.records.set(pipelineId, topics.set(record.topic, records.set(record.position, record)));
}

function recordsFrom(tables: Tables, pipelineId: string, topic: string, from: number, limit: number) {
  return [...(tables.records.get(pipelineId)?.get(topic)?.values() ?? [])]
    .filter((record) => Number(record.position) >= from)
    .sort((a, b) => compareIds(a.position, b.position))
    .slice(0, limit);
}

function start(tables: Tables, { pipeline, first }: PipelineStart): string {
  const id = tables.drawId();
  tables.pipelines.set(id, { ...newPipeline(pipeline, tables.now()), id });
  tables.create([{ ...first, pipelineId: id }]);
  return id;
}

function startOnce(tables: Tables, one: PipelineStart): PipelineStarted {
  if (!one.idempotency) return { id: start(tables, one) };
  const { key, window, token } = one.idempotency;
  const now = tables.now();
  const used = tables.usedKeys.get(key);
  if (used && used.expiresAt > now) return used;
  const id = start(tables, one);
  tables.usedKeys.set(key, { key, id, token, expiresAt: now + window });
  return { id, token };
}

const failuresOf = (tables: Tables, id: string) =>
  tables.jobs
    .where((job) => job.pipelineId === id && (job.stage === "failed" || job.stage === "cancelled"))
    .sort((a, b) => compareIds(a.id, b.id));

export function storeSequel(tables: Tables, sequel: Sequel) {
  for (const record of sequel.records) addRecord(tables, sequel.pipelineId, record);
  if (sequel.fanIn) tables.fanIns.set(fanInKey(sequel.pipelineId, sequel.fanIn.topic), sequel.fanIn);
  tables.create(sequel.jobs);
  tables.announce(sequelNudges([sequel]));
}

export function markInProgress(tables: Tables, pipelineId: string) {
  const pipeline = tables.pipelines.get(pipelineId);
  if (pipeline?.status === "pending")
    tables.pipelines.set(pipelineId, { ...pipeline, status: "in_progress", startedAt: tables.now() });
}

/** `awaited`: the jobs that have a notice. */
export function prunePipelines(tables: Tables, awaited: Set<string>) {
  for (const pipeline of tables.pipelines.values()) {
    const { id, removeAt } = pipeline;
    if (removeAt === null || removeAt > tables.now()) continue;
    const steps = tables.jobs.where((job) => job.pipelineId === id);
    if (steps.some((job) => job.settings.journal?.unwinding)) {
      tables.pipelines.set(id, { ...pipeline, removeAt: tables.now() + undoRecheck });
      continue;
    }
    if (steps.some((job) => job.finishedAt === null || awaited.has(job.id))) continue;
    tables.apply(steps.map((job) => forgetting(job)));
    for (const [key, fanIn] of tables.fanIns) if (fanIn.pipelineId === id) tables.fanIns.delete(key);
    tables.records.delete(id);
    tables.pipelines.delete(id);
  }
}

export function cancel(tables: Tables, id: string): boolean {
  const pipeline = tables.pipelines.get(id);
  const cancelled = pipeline && cancelPipeline(pipeline, tables.now());
  if (!cancelled) return false;
  tables.pipelines.set(id, cancelled);
  tables.announce([pipelineNudge(id)]);
  return true;
}

export function revive(tables: Tables, id: string): boolean {
  const pipeline = tables.pipelines.get(id);
  const revived = pipeline && revivePipeline(pipeline, tables.now());
  if (!revived) return false;
  tables.pipelines.set(id, revived);
  for (const job of failuresOf(tables, id)) tables.retry(job);
  return true;
}

export const pipelineStore = (tables: Tables): PipelineStore => ({
  start: async (starts) => starts.map((one) => startOnce(tables, one)),
  cancelledAmong: async (ids) => ids.filter((id) => tables.pipelines.get(id)?.status === "cancelled"),
  list: async ({ id, name, status, before, limit }) =>
    [...tables.pipelines.values()]
      .filter(
        (one) => (id ?? one.id) === one.id && (name ?? one.name) === one.name && (status ?? one.status) === one.status,
      )
      .filter((one) => before === undefined || compareIds(one.id, before) < 0)
      .reverse()
      .slice(0, limit),
  async append(claim, pipelineId, record) {
    if (tables.claimed(claim)) addRecord(tables, pipelineId, record);
    return tables.claimed(claim) !== undefined;
  },
  read: async (pipelineId, topic, from, limit) =>
    recordsFrom(tables, pipelineId, topic, from, limit).map((record) => record.value as string),
  async countRecords(pipelineId) {
    const counts = new Map<number, number>();
    for (const records of tables.records.get(pipelineId)?.values() ?? []) {
      for (const { step } of records.values()) if (step !== null) counts.set(step, (counts.get(step) ?? 0) + 1);
    }
    return [...counts].map(([step, count]) => ({ step, count }));
  },
  cancel: async (id) => cancel(tables, id),
  revive: async (id) => revive(tables, id),
});

const recordAt = (tables: Tables, id: string, topic: string, position: number) =>
  tables.records.get(id)?.get(topic)?.get(String(position));

const hasUncountedArrival = (tables: Tables, id: string) =>
  [...(tables.records.get(id)?.keys() ?? [])].some((topic) => {
    const fanIn = tables.fanIns.get(fanInKey(id, topic));
    return fanIn && recordAt(tables, id, topic, fanIn.arrived);
  });

export const pipelineGates = (tables: Tables): PipelineGateStore => ({
  get: (ids) => ids.flatMap((id) => tables.pipelines.get(id) ?? []),
  end: (pipeline) => Boolean(tables.pipelines.set(pipeline.id, pipeline)),
  fanIn: (pipelineId, topic) => tables.fanIns.get(fanInKey(pipelineId, topic)) ?? null,
  positions: (pipelineId, topic, from, limit) =>
    recordsFrom(tables, pipelineId, topic, from, limit).map((record) => Number(record.position)),
  advance(fanIn) {
    const key = fanInKey(fanIn.pipelineId, fanIn.topic);
    if (fanIn.arrived === fanIn.width) tables.fanIns.delete(key);
    else tables.fanIns.set(key, fanIn);
  },
  liveJobs: (pipelineId, limit) =>
    tables.jobs
      .live("pipelineId", pipelineId)
      .filter((job) => !job.settings.journal?.unwinding)
      .slice(0, limit)
      .map((job) => job.id),
  idle: (ids) =>
    ids
      .filter((id) => !tables.jobs.live("pipelineId", id).length && !hasUncountedArrival(tables, id))
      .map((id) => ({ id, failed: failuresOf(tables, id).length > 0 })),
  complete: (pipelines) =>
    pipelines.map((pipeline) => {
      const output = recordAt(tables, pipeline.id, outputTopic, 0)?.value ?? null;
      tables.pipelines.set(pipeline.id, { ...pipeline, output });
      return pipeline.id;
    }),
  firstFailure: (pipelineId) => failuresOf(tables, pipelineId)[0] ?? null,
  insert: (rows) => void tables.insert(rows),
});
