import {
  createClient,
  defineJob,
  definePipeline,
  RefusedError,
  StrandworkError,
  UnknownOutcomeError,
} from "@strandwork/core";
import { memory } from "@strandwork/core/testing";
import { expect, test } from "vitest";

const job = defineJob({ name: "job" });
const pipeline = definePipeline("pipeline").start(job);

/** A client whose every write is noted, and made through `around(payloads, impatient, write)`. */
function watched(around = (_payloads, _impatient, write) => write(), more = {}) {
  const backend = memory();
  const writes = [];
  const through = (jobs, options, write) => {
    const payloads = jobs.map(({ payload }) => JSON.parse(payload));
    writes.push(payloads);
    return around(payloads, Boolean(options?.impatient), write);
  };
  const create = async (jobs, _tx, options) => through(jobs, options, () => backend.create(jobs));
  const start = async (starts, _tx, options) =>
    through(
      starts.map(({ first }) => first),
      options,
      () => backend.pipelines.start(starts),
    );
  const createSingleton = async (one) => (await create([one]))[0];
  const pipelines = { ...backend.pipelines, start };
  const client = createClient({ backend: { ...backend, create, createSingleton, pipelines, ...more } });
  const put = (payload, options) =>
    client.enqueue(job, payload, options).then(
      ({ outcome }) => outcome,
      ({ code }) => code,
    );
  return { client, writes, put };
}

const once = (key) => ({ idempotency: { key } });
const ofEachKind = (put) =>
  Promise.all([put(1, { singleton: "a" }), put(2, once("b")), put(3, { concurrency: { key: "c", totalLimit: 1 } })]);

test("enqueues of different keys share a write, and so do the starts of pipelines", async () => {
  const { client, writes, put } = watched();
  expect(await ofEachKind(put)).toEqual(["inserted", "inserted", "inserted"]);
  await Promise.all([4, 5].map((n) => client.pipelines.start(pipeline, n)));
  await Promise.all([6, 7].map((n) => client.pipelines.start(pipeline, n, once(`key ${n}`))));
  expect(writes).toEqual([
    [1, 2, 3],
    [4, 5],
    [6, 7],
  ]);
});

test("a job that is refused fails alone", async () => {
  const { put } = watched((payloads, _, write) =>
    payloads.includes(2) ? Promise.reject(new RefusedError(null)) : write(),
  );
  expect(await ofEachKind(put)).toEqual(["inserted", "refused", "inserted"]);
});

test.for([true, false])("of a write in doubt, only idempotent enqueues are repeated (stored: %s)", async (stored) => {
  const { client, writes, put } = watched(async (_, impatient, write) => {
    if (!impatient) return write();
    if (stored) await write();
    throw new UnknownOutcomeError();
  });

  expect(await ofEachKind(put)).toEqual(["unknown_outcome", "inserted", "unknown_outcome"]);
  expect(writes).toEqual([[1, 2, 3], [2]]);
  expect(await client.jobs.count()).toBe(stored ? 3 : 1);

  const started = await Promise.all([4, 5].map((n) => client.pipelines.start(pipeline, n, once(`key ${n}`))));
  expect(started.map(({ outcome }) => outcome)).toEqual(["inserted", "inserted"]);
  expect(await client.pipelines.list()).toHaveLength(2);
});

test("calls for a held key keep their order in its lane, and close waits for them", async () => {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const events = [];
  const calls = [];
  const { client, put } = watched(
    async (payloads, impatient, write) => {
      const held = payloads.filter((payload) => payload !== "free");
      if (held.length && impatient) {
        calls.push(put("during", { singleton: "held" }));
        throw new StrandworkError("held", "A key is held");
      }
      if (held.length) await released;
      events.push(...payloads);
      return write();
    },
    { close: async () => void events.push("closed") },
  );
  calls.push(put("before", { singleton: "held" }));
  expect(await put("free", { singleton: "free" })).toBe("inserted");
  calls.push(put("after", { singleton: "held" }));
  const closing = client.close();
  await new Promise(setImmediate);
  release();
  await closing;
  expect(events).toEqual(["free", "before", "during", "after", "closed"]);
  expect(await Promise.all(calls)).toEqual(["inserted", "updated", "updated"]);
});
