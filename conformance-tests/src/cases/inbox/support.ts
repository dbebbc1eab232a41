import { defineJob } from "@strandwork/core";
import type { InboxRequest, NewInboxRow } from "@strandwork/core/internal";
import type { Trial } from "../../trial.js";

export const inboxOf = (t: Trial) => t.backend.inbox;

export const row = (name: string, payload: unknown, options?: object): NewInboxRow => ({
  name,
  payload: JSON.stringify(payload),
  options: JSON.stringify(options),
});

export const limits = { payload: 10_000, options: 10_000 };

export const read = (t: Trial, request: Partial<InboxRequest> = {}) =>
  inboxOf(t).read({ names: ["job"], except: [], limit: 100, maxBytes: 2 ** 20, limits, ...request });

/** Its jobs stay in the store, for the case to look at. */
export const parked = (name = "job") => defineJob({ name, delay: "1h", run() {} });

/** The payloads of all jobs, in the order of their ids. */
export const payloads = async (t: Trial) => (await t.client.jobs.list({}, { limit: 1000 })).map((job) => job.payload);

export const untilMoved = (t: Trial) =>
  t.until("the inbox is empty", async () => (await t.client.inbox.stats()).length === 0);

export const untilJobs = (t: Trial, count: number) =>
  t.until(`there are ${count} jobs`, async () => (await t.client.jobs.count()) >= count);
