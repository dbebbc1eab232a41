// The rules of a `Store`. They come first, since every verb rests on them.
import assert from "node:assert/strict";
import { type Backend, compareIds, Db, drive, type Flow, newRow, type Store } from "@strandwork/core/internal";
import type { Case } from "../case.js";
import type { Trial } from "../trial.js";
import { assertBetween, hour, newJob, range } from "./tools.js";

type Script<T> = (db: Db) => Flow<T>;

const write = async <T>({ store }: Backend, script: Script<T>) =>
  (store as Store).write((rows) => drive(script(new Db(rows))), "transaction", false);

const read = async <T>({ store }: Backend, script: Script<T>) =>
  (store as Store).read((rows) => drive(script(new Db(rows))), "read");

const rule = (name: string, run: (t: Trial) => Promise<unknown>): Case => ({
  promise: "same",
  name,
  needs: ["store"],
  run: async (t) => void (await run(t)),
});

const inOneWrite = (name: string, script: Script<void>) => rule(name, (t) => write(t.backend, script));

const record = (name: string, at = 0, topic = "topic") => ({ name, topic, at, removeAt: at, body: `of ${name}` });
const job = (fields: Parameters<typeof newJob>[0] = {}) => newRow(newJob(fields), 1000);
const names = (db: Db, selection: Parameters<typeof db.values<"history", "name">>[2]) =>
  db.values("history", "name", { limit: 100, ...selection });

export const rowCases: Case[] = [
  rule("Rows.now gives whole milliseconds since 1970", async (t) => {
    const now = await read(t.backend, (db) => db.now());
    assert.ok(Number.isInteger(now), `It gave ${now}`);
    assertBetween(Date.now() - 24 * hour, now, Date.now() + 24 * hour, "The time");
  }),

  inOneWrite("Rows.insert gives each row the next id in all its drawn fields", function* (db) {
    const given = [job({ tag: "a" }), job({ tag: "b" }), job({ tag: "c" })];
    const ids = yield* db.insert("jobs", given, true);
    assert.ok(!given.some((row) => "id" in row), "It changed the rows that it was given");
    assert.deepEqual(ids, [...new Set(ids)].sort(compareIds).map(String), "The ids must be rising strings");
    const rows = yield* db.find("jobs", { limit: 10 });
    assert.deepEqual(
      rows.map(({ id, position, tag }) => [id, position, tag]),
      ids.map((id, i) => [id, id, "abc"[i]]),
    );
  }),

  rule("Rows.insert never draws an id twice, even once its row is deleted", async (t) => {
    function* draw(db: Db) {
      const id = yield* db.insert("nudges", [{ kind: "limit", key: "" }], true);
      yield* db.delete("nudges", { id });
      return id[0] as string;
    }
    const [first, second] = [await write(t.backend, draw), await write(t.connect().backend, draw)];
    assert.ok(compareIds(first, second) < 0, `It drew ${second} after ${first}`);
  }),

  rule("Rows.find gives each field as it was stored", async (t) => {
    const details = { name: "é 🧵 \\ '", kind: "step" as const, round: -1 };
    const step = { journal: "ü ", slot: -1, startedAt: 2 ** 53 - 1, finishedAt: null, details, value: "\r\n🧵" };
    const wait = {
      name: "n",
      journal: "j",
      event: "e",
      jobId: "9223372036854775807",
      childId: null,
      since: 1,
      round: 0,
      answered: true,
    };
    await write(t.backend, function* (db) {
      yield* db.insert("steps", [step]);
      yield* db.insert("waits", [wait]);
    });
    assert.deepEqual(await read(t.backend, (db) => db.sized("steps", {})), [{ ...step, bytes: 6 }]);
    assert.deepEqual(await read(t.backend, (db) => db.find("waits", {})), [wait]);
  }),

  inOneWrite("Rows.find takes a value, a list or bounds for any field", function* (db) {
    yield* db.insert("history", [record("a", -5), record("A", 3), record("a ", 10), record("b", 200, "other")]);
    assert.deepEqual(yield* names(db, { where: { name: "a" } }), ["a"]);
    assert.deepEqual(yield* names(db, { where: { name: ["b", "A", "c"] } }), ["A", "b"]);
    assert.deepEqual(yield* names(db, { where: { at: { gt: -5, lte: 200 }, topic: "topic" } }), ["A", "a "]);
    assert.deepEqual(yield* names(db, { where: { at: { gte: -5, lt: 3 }, topic: undefined } }), ["a"]);
  }),

  inOneWrite("Rows.find tells null from every value, and searches by derived fields", function* (db) {
    yield* db.insert("jobs", [job({ tag: "plain" }), job({ tag: "keyed", strand: "s", settings: { version: 2 } })]);
    const tags = (where: object, index?: string) => db.values("jobs", "tag", { where, index });
    assert.deepEqual([yield* tags({ strand: null }), yield* tags({ version: null })], [["plain"], ["plain"]]);
    assert.deepEqual([yield* tags({ strand: {} }), yield* tags({ version: 2 })], [["keyed"], ["keyed"]]);
    assert.deepEqual(yield* tags({}, "by_strand"), ["keyed"], "An index leaves out a row whose first field is null");
  }),

  inOneWrite("Rows.find gives the first rows in the order of the key or the index", function* (db) {
    yield* db.insert("history", [record("🧵", 10), record("\uffee", 9), record("a", -1), record("B", 100)]);
    assert.deepEqual(yield* names(db, {}), ["B", "a", "\uffee", "🧵"], "Keys are in the order of their UTF-8 bytes");
    const byTime = { index: "by_topic", where: { topic: "topic" } };
    assert.deepEqual(yield* names(db, byTime), ["a", "\uffee", "🧵", "B"]);
    assert.deepEqual(yield* names(db, { ...byTime, descending: true, offset: 1, limit: 2 }), ["🧵", "\uffee"]);
    assert.deepEqual(yield* names(db, { descending: true, where: { name: { lt: "\uffee" } } }), ["a", "B"]);
    for (const [at, expected] of [
      [{ gte: 9, lt: 100 }, ["🧵", "\uffee"]],
      [{ gt: 9, lte: 100 }, ["B", "🧵"]],
    ] as const)
      assert.deepEqual(yield* names(db, { index: "by_removal", where: { removeAt: at }, descending: true }), expected);
    assert.deepEqual(yield* names(db, { descending: true, where: { name: { gte: "B", lt: "a" } } }), ["B"]);
  }),

  inOneWrite("Rows.find applies the limit to each value of `per`", function* (db) {
    yield* db.insert(
      "history",
      range(9).map((i) => record(String(i), i, `topic ${i % 3}`)),
    );
    const where = { topic: ["topic 0", "topic 2", "none"] };
    assert.deepEqual((yield* names(db, { index: "by_topic", where, per: "topic", limit: 2 })).sort(), [
      "0",
      "2",
      "3",
      "5",
    ]);
  }),

  inOneWrite("Rows.find gives a bulk field only within maxBytes, and its size", function* (db) {
    yield* db.insert("jobs", [job({ payload: "éé" }), job({ payload: "ééé" })]);
    const rows = yield* db.sized("jobs", { limit: 2, fields: ["payload"] }, 4);
    assert.deepEqual(
      rows.map(({ payload, bytes }) => [payload, bytes]),
      [
        ["éé", 4],
        [null, 6],
      ],
    );
  }),

  inOneWrite("Rows.put replaces the row that has its key, in every index", function* (db) {
    yield* db.put("history", [record("a", 1, "old")]);
    yield* db.put("history", [record("a", 2, "new"), record("b", 3, "new")]);
    assert.deepEqual(yield* db.find("history", { index: "by_topic", limit: 10 }), [
      record("a", 2, "new"),
      record("b", 3, "new"),
    ]);
  }),

  inOneWrite("Rows.update copies only the fields named, to rows that are there and fit", function* (db) {
    yield* db.insert("history", [record("a", 1), record("b", 2)]);
    const changed = ["a", "b", "c"].map((name) => record(name, 9, "new"));
    assert.equal(yield* db.update("history", changed, ["topic"], { at: 2 }), 1, "The count of rows is wrong");
    assert.deepEqual(yield* db.find("history", { index: "by_topic", limit: 10 }), [
      record("b", 2, "new"),
      record("a", 1),
    ]);
    const [id = ""] = yield* db.insert("jobs", [job({ payload: "kept" })], true);
    yield* db.update("jobs", [{ id, tag: "new" }], ["tag"]);
    assert.equal((yield* db.sized("jobs", {}))[0]?.payload, "kept", "The bulk field was lost");
  }),

  inOneWrite("Rows.update gives each of several rows its own long text", function* (db) {
    const ids = yield* db.insert("jobs", [job(), job()], true);
    const changed = ids.map((id, i) => ({ id, payload: String(i).repeat(70_000 + i) }));
    yield* db.update("jobs", changed, ["payload"]);
    const stored = yield* db.sized("jobs", { limit: 2, fields: ["payload"] });
    assert.deepEqual(
      stored.map(({ payload }, i) => payload === changed[i]?.payload),
      [true, true],
    );
  }),

  inOneWrite("Rows.delete removes the rows that fit from every index, and counts them", function* (db) {
    yield* db.insert("history", [record("a", 1), record("b", 2), record("c", 3)]);
    assert.equal(yield* db.delete("history", { name: ["a", "b", "d"], at: { gt: 1 } }), 1);
    assert.deepEqual(
      [yield* names(db, {}), yield* names(db, { index: "by_removal" })],
      [
        ["a", "c"],
        ["a", "c"],
      ],
    );
  }),

  inOneWrite("Rows.lockKeys stores only the rows that are missing, and gives what is stored", function* (db) {
    yield* db.insert("history", [record("a", 1)]);
    const stored = yield* db.lockKeys("history", [record("a", 5), record("b", 6)]);
    assert.deepEqual(
      stored.sort((a, b) => a.at - b.at),
      [record("a", 1), record("b", 6)],
    );
    assert.deepEqual(yield* db.find("history", { limit: 10 }), stored);
  }),

  rule("Store.read sees all that another connection has committed before the call", async (t) => {
    const other = t.connect().backend;
    for (const at of range(20)) {
      await write(other, (db) => db.put("history", [record("latest", at)]));
      assert.deepEqual(await read(t.backend, (db) => db.values("history", "at", {})), [at]);
    }
  }),

  rule("Store.write undoes all its writes if the work throws, and throws that error", async (t) => {
    await write(t.backend, (db) => db.insert("history", [record("changed", 1), record("deleted", 2)]));
    const error = new Error("It broke");
    const failing = write(t.backend, function* (db) {
      yield* db.put("history", [record("changed", 3), record("new", 4)]);
      yield* db.delete("history", { name: "deleted" });
      throw error;
    });
    await assert.rejects(failing, (thrown) => thrown === error);
    const left = await read(t.backend, (db) => db.find("history", { index: "by_removal", limit: 10 }));
    assert.deepEqual(left, [record("changed", 1), record("deleted", 2)]);
  }),

  rule("Store.write lets no two writes have one locked row at once", async (t) => {
    const backends = range(3).map(() => t.connect().backend);
    function* countOne(db: Db) {
      const [counted] = yield* db.lockKeys("history", [record("count")]);
      yield* db.put("history", [record("count", Number(counted?.at) + 1)]);
    }
    await Promise.all(backends.flatMap((backend) => range(10).map(() => write(backend, countOne))));
    assert.deepEqual(await read(t.backend, (db) => db.values("history", "at", {})), [30]);
  }),

  rule("Store.migrate keeps the rows, and Store.reopen reaches them after a close", async (t) => {
    const { backend } = t.connect();
    await write(backend, (db) => db.insert("history", [record("a")]));
    await backend.migrate();
    await backend.close();
    assert.deepEqual(await backend.apart((own) => read(own, (db) => names(db, {}))), ["a"]);
    assert.deepEqual(await read(t.backend, (db) => names(db, {})), ["a"], "Closing one store has closed another");
  }),
];
