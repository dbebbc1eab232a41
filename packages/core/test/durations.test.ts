import { defineJob } from "@strandwork/core";
import { createTestClient } from "@strandwork/core/testing";
import { expect, test } from "vitest";

async function millisecondsOf(delay) {
  const { client } = createTestClient({ now: new Date(0) });
  const { id } = await client.enqueue(defineJob({ name: "job" }), 0, { delay });
  return (await client.jobs.get(id)).runAt.getTime();
}

test.each([
  [0, 0],
  [1.6, 2],
  ["0s", 0],
  ["250ms", 250],
  ["1.5s", 1500],
  ["5m", 300_000],
  ["5 m", 300_000],
  ["1h30m", 5_400_000],
  ["1m 5ms", 60_005],
  ["7d", 604_800_000],
  ["2w", 1_209_600_000],
])("%j is %i ms", async (duration, ms) => {
  expect(await millisecondsOf(duration)).toBe(ms);
});

test.each([
  "",
  " ",
  "5",
  "m",
  "-5m",
  "5M",
  "5min",
  "1y",
  "1e3s",
  ".5s",
  "1,5s",
  "5m!",
  "99999w",
  Number.NaN,
  Infinity,
  null,
  5n,
])("%o is no duration", async (duration) => {
  await expect(millisecondsOf(duration)).rejects.toMatchObject({ code: "invalid", field: "delay" });
});
