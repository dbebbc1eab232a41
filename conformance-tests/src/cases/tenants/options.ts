import assert from "node:assert/strict";
import { defineJob, type JobOptions, ValidationError } from "@strandwork/core";
import { inboxOf, row, untilMoved } from "../inbox/support.js";
import { casesOf, hour, job, labels } from "../keys/rig.js";
import { exclusive, fair } from "./support.js";

const rule = casesOf("same");

const thrower = () => {
  throw new Error("No such tenant");
};

export const optionCases = [
  rule("limits can be functions of the payload, and null stands for none", async (rig) => {
    const seats = (label: string) => ({ s: 1, m: 2 })[label.charAt(0)] ?? null;
    const totalLimit = (label: string) => (label.startsWith("m") ? 3 : null);
    const sized = defineJob<string>({
      name: "job",
      concurrency: { key: (label) => label.charAt(0), performLimit: seats, totalLimit },
    });
    const outcomes = [];
    for (const label of ["s", "m", "l"].flatMap((size) => labels(size, 4)))
      outcomes.push(await rig.put(label, {}, sized));
    assert.deepEqual(
      outcomes.flatMap((outcome, i) => (outcome === "inserted" ? [] : [i, outcome])),
      [7, "totalLimit"],
    );
    await rig.runs("s0", "m0", "m1", ...labels("l", 4));
  }),

  rule("a bad weight, a ninth key, a key twice and a key function that throws are refused by name", async (rig) => {
    const refused = (field: RegExp) => (error: Error) => error instanceof ValidationError && field.test(error.message);
    const given: [RegExp, JobOptions][] = [
      ...[0, -1, Number.NaN, Infinity].map((weight): [RegExp, JobOptions] => [/fairness\.weight/, fair("a", weight)]),
      [/concurrency.*at most 8/, exclusive(...labels("k", 9))],
      [/concurrency.*"x" twice/, exclusive("x", "y", "x")],
      [/fairness\.key/, { fairness: { weight: 2 } }],
      [/idempotency\.for/, { idempotency: { key: "k", for: 0 } }],
    ];
    for (const [field, options] of given) {
      const items = [
        { job, payload: "good", options: { idempotency: { key: "good" } } },
        { job, payload: "bad", options },
      ];
      await assert.rejects(rig.client.enqueueMany(items), refused(field));
    }
    const computed: [RegExp, JobOptions<string | ((label: string) => string)>][] = [
      [/fairness\.key.*No such tenant/, { fairness: { key: thrower } }],
      [/fairness\.weight/, { fairness: { key: "a", weight: () => 0 } }],
      [/idempotency\.key.*No such tenant/, { idempotency: { key: thrower } }],
      [/concurrency\[1\]\.key.*No such tenant/, { concurrency: [{ key: "x" }, { key: thrower }] }],
      [/concurrency\.performLimit/, { concurrency: { performLimit: () => 1.5 } }],
      [/concurrency.*"bad" twice/, { concurrency: [{ key: "bad" }, { key: (label) => label }] }],
    ];
    for (const [field, options] of computed)
      await assert.rejects(rig.put("bad", {}, defineJob<string>({ name: "job", ...options })), refused(field));
    assert.equal(await rig.client.jobs.count(), 0);
    assert.equal(await rig.put("good", { idempotency: { key: "good" } }), "inserted");
  }),

  rule(
    "an inbox row gets fairness, several keys and idempotency from its options or its definition",
    async (rig, trial) => {
      const parked = { delay: hour, run() {} };
      const bare = defineJob<string>({ name: "job", ...parked });
      const keyed = defineJob<string>({
        name: "keyed",
        ...parked,
        fairness: { key: (label) => label },
        concurrency: [{ key: (label) => `own ${label}`, performLimit: (label) => label.length }, { key: "api" }],
        idempotency: { key: (label) => label },
      });
      await rig.put("early", { idempotency: { key: "early", scope: "keyed" }, delay: hour });
      const all = { ...fair("a", 2), ...exclusive("x", "y"), idempotency: { key: "k", for: "1h" } };
      await inboxOf(trial).add([
        ...[row("job", "first", all), row("job", "second", all)],
        ...["b", "b", "early"].map((label) => row("keyed", label)),
        row("job", "bad", fair("a", 0)),
      ]);
      await Promise.all([0, 1].map(() => trial.worker({ jobs: [bare, keyed] })));
      await untilMoved(trial);
      const scheduled = await rig.client.jobs.list({ state: "scheduled" });
      assert.deepEqual(
        scheduled.map((one) => [one.payload, one.fairnessKey, one.concurrencyKeys]),
        [
          ["early", null, []],
          ["first", "a", ["x", "y"]],
          ["b", "b", ["own b", "api"]],
        ],
      );
      const failed = await rig.client.jobs.list({ state: "failed" });
      assert.deepEqual(
        failed.map((one) => /fairness\.weight/.test(`${one.errors[0]?.message}`)),
        [true],
      );
    },
  ),
];
