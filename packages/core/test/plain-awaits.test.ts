import { readFile } from "node:fs/promises";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { PlainAwaits } from "../src/worker/steps/plain-awaits.js";
import { promiseFor } from "../src/worker/steps/step-promise.js";

test.each([
  ["a value that is no promise", async () => void (await null)],
  ["a timer", () => sleep(1)],
  ["a file", () => readFile(import.meta.filename)],
])("a handler is at rest once it has got %s, and awaits only a step", async (_, plain) => {
  const step = promiseFor({}, "wait");
  const awaits = new PlainAwaits();
  const gotIt = new Promise((resolve) => {
    awaits.call(async () => {
      await plain();
      resolve();
      await step.promise;
    });
  });
  expect(awaits.awaiting).toBe("latest");
  await gotIt;
  await setImmediate();
  expect(awaits.awaiting).toBeUndefined();
  awaits.end();
});
