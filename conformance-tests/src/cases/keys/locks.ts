import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { type Client, defineJob, type Lock, LockHeldError, ValidationError } from "@strandwork/core";
import type { LockStore } from "@strandwork/core/internal";
import type { Trial } from "../../trial.js";
import { casesOf, hour } from "./rig.js";

const rule = casesOf("keys");

const acquire = async (client: Client, name = "L", ttl = 2 * hour): Promise<Lock> =>
  (await client.locks.tryAcquire(name, { ttl })) ?? assert.fail(`${name} is held`);

/** A client whose lock store is changed by `wrap`. */
const connectWith = (trial: Trial, wrap: (store: LockStore) => Partial<LockStore>) =>
  trial.connect({}, (backend) => {
    const store = backend.locks;
    const locks: LockStore = {
      acquire: (...args) => store.acquire(...args),
      renew: (...args) => store.renew(...args),
      release: (...args) => store.release(...args),
      list: (name) => store.list(name),
    };
    return { ...backend, locks: { ...locks, ...wrap(store) } };
  });

export const lockCases = [
  rule("a lock has one holder until it is released, and is listed meanwhile", async ({ client }, trial) => {
    const lock = await client.locks.tryAcquire("b", { ttl: hour, owner: "me" });
    for (const name of ["b ", "B", "a"]) await acquire(client, name);
    assert.equal(await client.locks.tryAcquire("b"), null);
    assert.equal(await trial.connect().locks.tryAcquire("b"), null);
    const listed = await client.locks.list();
    assert.deepEqual(
      listed.map(({ name }) => name),
      ["B", "a", "b", "b "],
    );
    const { owner, token, acquiredAt, expiresAt } = listed[2] ?? assert.fail();
    assert.deepEqual([owner, token, +expiresAt - +acquiredAt], ["me", lock?.token, hour]);
    assert.deepEqual([await client.locks.isLocked("b"), await lock?.release()], [true, true]);
    assert.deepEqual([await client.locks.isLocked("b"), await lock?.release()], [false, false]);
  }),

  rule(
    "tokens rise through release, expiry, forced release and pruning",
    async ({ client }, trial) => {
      const endings = [
        (lock: Lock) => lock.release(),
        () => trial.advance(2 * hour),
        () => client.locks.forceRelease("L"),
      ];
      let last = await acquire(client);
      for (const prune of [false, true]) {
        for (const end of endings) {
          await end(last);
          if (prune) await trial.backend.prune();
          const next = await acquire(client);
          assert.ok(Number.isSafeInteger(next.token) && next.token > last.token);
          last = next;
        }
      }
    },
    "advance",
  ),

  rule(
    "an expired holder can neither renew nor release, whether or not it has a successor",
    async ({ client }, trial) => {
      const [succeeded, alone] = [await acquire(client), await acquire(client, "alone")];
      await trial.advance(2 * hour);
      assert.deepEqual([await client.locks.list(), await client.locks.forceRelease("L")], [[], false]);
      const successor = await acquire(client);
      for (const stale of [succeeded, alone]) {
        assert.deepEqual([await stale.renew(), await stale.release()], [false, false]);
        assert.equal(stale.signal.reason.code, "lock_lost");
      }
      assert.equal(await successor.release(), true);
    },
    "advance",
  ),

  rule(
    "renew restarts the ttl or sets another, and keeps the token",
    async ({ client }, trial) => {
      const lock = await acquire(client);
      for (const [ttl, wait] of [
        [undefined, hour],
        [4 * hour, 3 * hour],
      ] as const) {
        await trial.advance(hour / 2);
        assert.equal(await lock.renew(ttl), true);
        await trial.advance(wait + hour / 4);
        assert.equal((await client.locks.list())[0]?.token, lock.token);
      }
      await trial.advance(hour);
      assert.equal(await client.locks.isLocked("L"), false);
    },
    "advance",
  ),

  rule("contenders for a lock never overlap, and get it in the order of their tokens", async (_, trial) => {
    const tokens: number[] = [];
    let inside = 0;
    const work = async ({ token }: Lock) => {
      assert.equal(++inside, 1);
      tokens.push(token);
      await sleep(1);
      inside--;
    };
    await Promise.all(
      Array.from({ length: 4 }, async () => {
        const { locks } = trial.connect();
        for (let i = 0; i < 10; i++) await locks.withLock("L", work, { wait: "1m" });
      }),
    );
    assert.deepEqual(
      tokens,
      [...new Set(tokens)].sort((a, b) => a - b),
    );
    assert.equal(tokens.length, 40);
  }),

  rule(
    "withLock gives its callback's result, releases even after a throw, and refuses a held lock",
    async ({ client }) => {
      const { locks } = client;
      assert.equal(await locks.withLock("L", () => locks.isLocked("L")), true);
      await assert.rejects(
        locks.withLock("L", () => Promise.reject(new Error("mine"))),
        /mine/,
      );
      await acquire(client);
      for (const wait of [0, 20]) {
        await assert.rejects(
          locks.withLock("L", () => assert.fail("It ran"), { wait }),
          LockHeldError,
        );
      }
    },
  ),

  rule("withLock renews while its callback runs, and aborts its signal once the lock is taken", async (rig, trial) => {
    const { locks } = rig.client;
    const expiry = async () => Number((await locks.list())[0]?.expiresAt);
    const work = async ({ signal }: Lock) => {
      const first = await expiry();
      await trial.until("it is renewed", async () => (await expiry()) > first);
      assert.equal(signal.aborted, false);
      assert.equal(await locks.forceRelease("L"), true);
      await acquire(rig.client);
      await trial.until("the signal is aborted", () => signal.reason?.code === "lock_lost");
    };
    await assert.rejects(locks.withLock("L", work, { ttl: "3s" }), { code: "lock_lost" });
    assert.equal(await locks.isLocked("L"), true);
  }),

  rule("a loss that shows only at release is thrown too, unless the callback threw", async ({ client }) => {
    const { locks } = client;
    const steal = async ({ name }: Lock) => (await locks.forceRelease(name)) && acquire(client, name);
    const lost = { name: "AbortedError", code: "lock_lost" };
    await assert.rejects(locks.withLock("a", steal), lost);
    await assert.rejects(
      locks.withFirstAvailable("doc", [1], (_, lock) => steal(lock)),
      lost,
    );
    await assert.rejects(
      locks.withLock("b", (lock) => steal(lock).then(() => lock.release())),
      lost,
    );
    await assert.rejects(
      locks.withLock("c", (lock) => steal(lock).then(() => assert.fail("mine"))),
      /mine/,
    );
    assert.equal((await locks.list()).length, 4);
  }),

  rule("a lock that its callback releases, or whose release fails, was not lost", async ({ client }, trial) => {
    const early = async (lock: Lock) => (await lock.release()) && (await acquire(client)).name;
    assert.equal(await client.locks.withLock("L", early), "L");
    const { locks } = connectWith(trial, () => ({ release: () => Promise.reject(new Error("The store is away")) }));
    assert.equal(await locks.withLock("M", () => "done", { ttl: hour }), "done");
  }),

  rule("an exclusive batch that lost its lock unawares completes, and the next one runs", async ({ client }, trial) => {
    const ran: unknown[] = [];
    const job = defineJob({
      name: "job",
      batch: { size: 1, exclusive: true },
      runBatch: async ([item]) => ran.push([item?.payload, await client.locks.forceRelease("strandwork:batch:job")]),
    });
    await client.enqueueMany([1, 2].map((payload) => ({ job, payload })));
    await (await trial.worker({ jobs: [job] })).idle();
    assert.deepEqual(
      [ran, await client.jobs.count(), trial.errors],
      [
        [
          [1, true],
          [2, true],
        ],
        0,
        [],
      ],
    );
  }),

  rule("a holder that does not renew is aborted by its own clock", async (_, trial) => {
    const { locks } = connectWith(trial, (store) => ({
      acquire: (name, owner) => store.acquire(name, owner, hour),
      renew: async () => false,
    }));
    const lock = await locks.tryAcquire("L", { ttl: 200 });
    assert.equal(await trial.until("the signal is aborted", () => lock?.signal.reason?.code), "lock_lost");
  }),

  rule("withLock does not call its callback with a lock that expired on its way", async (_, trial) => {
    const { locks } = connectWith(trial, (store) => ({
      acquire: (...args) => store.acquire(...args).then((token) => sleep(60, token)),
    }));
    await assert.rejects(
      locks.withLock("L", () => assert.fail("It ran"), { ttl: 30 }),
      { code: "lock_lost" },
    );
  }),

  rule("withFirstAvailable runs once, for the first id that is free", async ({ client }) => {
    const { locks } = client;
    await acquire(client, "doc:1");
    const held = async () => (await locks.list()).map(({ name }) => name);
    assert.deepEqual(await locks.withFirstAvailable("doc", [1, 2, 3], held), { id: 2, result: ["doc:1", "doc:2"] });
    await assert.rejects(
      locks.withFirstAvailable("doc", [2, 3], (id) => Promise.reject(new Error(`failed on ${id}`))),
      /failed on 2/,
    );
    assert.deepEqual(await held(), ["doc:1"]);
    for (const ids of [[1], []]) assert.equal(await locks.withFirstAvailable("doc", ids, held), null);
  }),

  rule("as many callers as ids each get one of their own", async (_, trial) => {
    const ids = ["a", "b", "c", "d"];
    const taken: string[] = [];
    const work = (id: string) => taken.push(id) && trial.until("all have one", () => taken.length === ids.length);
    await Promise.all(ids.map(() => trial.connect().locks.withFirstAvailable("doc", ids, work)));
    assert.deepEqual(taken.sort(), ids);
  }),

  rule("a bad lock name, ttl or callback is refused, and locks nothing", async ({ client: { locks } }) => {
    const calls = [
      () => locks.tryAcquire(""),
      () => locks.tryAcquire("x".repeat(256)),
      () => locks.tryAcquire("L", { ttl: 0 }),
      () => locks.withLock("L", { ttl: "1m" } as never),
      () => locks.withFirstAvailable("doc", [1, null as never], () => {}),
    ];
    for (const call of calls) await assert.rejects(call, ValidationError);
    assert.deepEqual(await locks.list(), []);
  }),
];
