// Where each value of formats 1 and 2 is to be found in format 3, said without the migration's own code.
import { expect } from "vitest";

const parsed = (text, none) => (text === null ? none : JSON.parse(text));
const textOf = (value) => (Object.keys(value).length ? JSON.stringify(value) : null);

function job({ place, step, errors, ...row }, old) {
  const { notes = [], dueAt = row.created_at, general, ...settings } = parsed(row.settings, {});
  const { keys, fairness, journal, caller, run, cursor } = settings;
  const [pipeline, shape] = cursor ? [JSON.parse(cursor).pipeline, JSON.parse(cursor).shape] : [];
  const note = old.progress_notes?.find(({ name }) => name === `${row.id}:${row.token}`);
  return {
    ...row,
    strand_position: place,
    pipeline_step: step,
    order_at: row.run_at,
    run_at: fairness && ["5", "6", "7"].includes(row.stage) ? dueAt : row.run_at,
    line: row.concurrency_key,
    concurrency_key: row.concurrency_key?.startsWith("strandwork:line:") ? keys?.[0].key : row.concurrency_key,
    settings: textOf(settings),
    history: textOf([...parsed(errors, []), ...notes].sort((a, b) => a.at - b.at)),
    progress: note?.progress ?? row.progress,
    perform_limit: settings.performLimit,
    parent_id: caller?.id,
    tenant: fairness?.tenant,
    shape: cursor && `strandwork:${pipeline}@${shape}`,
    journal: journal?.name,
    suspended_on: settings.suspension?.kind,
    needs_policy: (journal ?? caller ?? run?.record ?? keys) && 1,
  };
}

const keysOf = (jobs, finished) =>
  jobs.flatMap(({ id, settings }) => parsed(settings, {}).keys?.map(({ key }) => ({ id, name: key, finished })) ?? []);

const withNewJob = (column) => (row) => ({ ...row, [column]: row[column].replace('"step":', '"pipelineStep":') });

function limits({ limits, marks, paused_queues }) {
  const pauses = marks.filter(({ kind }) => kind === "pause");
  const keys = [...new Set([...limits, ...pauses].map(({ name }) => name))].map((name) => ({
    name,
    kind: "key",
    max_running: limits.find((limit) => limit.name === name)?.max_running,
    paused_until: Math.max(0, ...pauses.map((mark) => (mark.name === name ? mark.expires_at : 0))) || null,
  }));
  return [
    ...keys,
    ...paused_queues.map(({ name }) => ({ name, kind: "queue", max_running: null, paused_until: null })),
  ];
}

function expected(old) {
  const { records = [], idempotency_keys = [], job_lines = [] } = old;
  const copied = [
    "workers",
    "marks",
    "locks",
    "failure_notices",
    "turns",
    "stakes",
    "steps",
    "waits",
    "events",
    "job_logs",
  ];
  return {
    ...Object.fromEntries(copied.map((table) => [table, old[table] ?? []])),
    jobs: old.jobs.map((row) => job(row, old)),
    finished_jobs: old.finished_jobs.map((row) => job(row, old)),
    job_keys: [...keysOf(old.jobs, 0), ...keysOf(old.finished_jobs, 1)],
    enqueue_keys: old.singletons.map(({ name, job_id }) => ({
      name: `${old.jobs.find(({ id }) => id === job_id).name}/:${name}`,
      kind: "singleton",
      job_id,
    })),
    limits: limits(old),
    activity: old.activity.map(({ id, ...row }) => ({ ...row, minute_at: id })),
    schedules: old.schedules.map(withNewJob("spec")),
    fan_ins: old.fan_ins.map(withNewJob("job")),
    pipelines: old.pipelines.map((row) => ({ ...row, halt_code: row.status === "halted" ? "step_failed" : null })),
    pipeline_records: old.pipeline_records.map(({ step, ...row }) => ({ ...row, pipeline_step: step })),
    job_lines: job_lines.map(({ run_at, ...row }) => ({ ...row, order_at: run_at })),
    history: [
      ...records,
      ...idempotency_keys.map(({ name, job_id, token, expires_at }) => ({
        name: `unscoped key:${name}`,
        topic: "unscoped key:",
        happened_at: 0,
        remove_at: expires_at,
        body: `${job_id} ${token}`,
      })),
    ],
    nudges: old.nudges.map(({ id, ...row }) => row),
    state: old.counters ?? [],
  };
}

/** The migration adds rows of its own to these. */
const addedTo = ["nudges", "state"];

/** Each driver has its own types for numbers and keys. */
const asText = (value) => (value === null || value === undefined ? null : String(value));

/** Gives a function that checks that every row of the store is still there, once, with every value that it had. */
export async function noteRows(store) {
  const old = {};
  for (const table of store.tables)
    old[table] = (await store.rowsOf(table)).map((row) =>
      Object.fromEntries(Object.entries(row).map(([column, value]) => [column, asText(value)])),
    );
  return async () => {
    for (const [table, rows] of Object.entries<object[]>(expected(old))) {
      const columns = Object.keys(rows[0] ?? {});
      const texts = (some) => some.map((row) => JSON.stringify(columns.map((name) => asText(row[name])))).sort();
      const found = texts(await store.rowsOf(`${table}_v3`));
      expect(found, table).toEqual(addedTo.includes(table) ? expect.arrayContaining(texts(rows)) : texts(rows));
    }
  };
}
