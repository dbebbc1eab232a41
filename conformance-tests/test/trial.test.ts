import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { Trial } from "../src/trial.js";
import { memorySubject } from "./memory-subject.js";

function trialWith(countLockWaits) {
  const trial = new Trial({ ...memorySubject(), countLockWaits });
  onTestFinished(() => trial.close());
  return trial;
}

test("untilBlocked returns only once the store shows a lock wait", async () => {
  const counts = [0, 0, 1];
  const trial = trialWith(async () => counts.shift());
  await trial.untilBlocked(new Promise(() => {}));
  expect([counts, [...trial.unchecked]]).toEqual([[], []]);
});

test.each([0, 1])("untilBlocked fails for a call that has ended, with %i other lock waits", async (waits) => {
  const trial = trialWith(() => nextTurn(waits));
  await expect(trial.untilBlocked(Promise.resolve("inserted"))).rejects.toThrow(
    "The call should have waited for a lock, but it ended first: it gave 'inserted'",
  );
  await expect(trial.untilBlocked(Promise.reject(new Error("It broke")))).rejects.toThrow("it threw Error: It broke");
});

test.each([
  ["has no countLockWaits", undefined],
  ["is refused the count", async () => undefined],
])("untilBlocked says what it did not check if the subject %s", async (_, countLockWaits) => {
  const trial = trialWith(countLockWaits);
  await trial.untilBlocked(Promise.resolve());
  expect([...trial.unchecked]).toEqual(["that the calls overlapped (needs countLockWaits)"]);
});
