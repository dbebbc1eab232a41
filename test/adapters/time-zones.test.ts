import { expect, test } from "vitest";
import { onePerAdapter } from "../support/databases.js";
import { migrated, run, startProgram, storeFor, until } from "./support.js";

test.for(onePerAdapter)("$name, a producer and a worker are in three time zones", async (database) => {
  const store = await storeFor(database);
  if (database.name === "postgres")
    await run(store.url, `alter database ${new URL(store.url).pathname.slice(1)} set timezone = 'Asia/Kathmandu'`);
  const client = await migrated(store.backend());

  const worker = startProgram("zoned", [store.url], { env: { TZ: "Pacific/Kiritimati" } });
  await until(() => expect(worker.reports).toEqual(["ready"]));
  const began = await client.backend.now();
  expect(Math.abs(began - Date.now())).toBeLessThan(10 * 60_000);
  const producer = startProgram("zoned", [store.url, String(began + 1000)], { env: { TZ: "Pacific/Pago_Pago" } });
  expect(await producer.ended).toBe(0);

  const [[delayed, timed, later]] = producer.reports;
  for (const { id } of [delayed, timed]) expect(await client.jobs.wait(id)).toMatchObject({ result: -14 * 60 });
  const [a, b, c] = await Promise.all([delayed, timed, later].map(({ id }) => client.jobs.get(id)));
  expect(+a.createdAt).toBeGreaterThanOrEqual(began);
  expect(+a.createdAt).toBeLessThanOrEqual(await client.backend.now());
  expect([a.runAt - a.createdAt, b.runAt - began, c.runAt - c.createdAt]).toEqual([500, 1000, 20 * 60_000]);
  for (const job of [a, b]) expect(+job.startedAt).toBeGreaterThanOrEqual(+job.runAt);
  expect(c.state).toBe("scheduled");
});
