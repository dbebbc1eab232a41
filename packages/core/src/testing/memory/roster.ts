import { compareBytes, compareClaimOrder, isServed, type Job, type RosterStore } from "@strandwork/core/backend";
import type { Tables } from "./tables.js";

const keyOf = (job: Job) => job.concurrencyKey as string;

export const rosterStore = (tables: Tables): RosterStore => ({
  digest: tables.roster?.digest ?? null,
  read: () => tables.roster?.text as string,
  write(digest, text) {
    tables.roster = { digest, text };
  },
  find: ({ stage, services, served, from, limit }) =>
    tables.jobs
      .live("stage", stage)
      .filter((job) => job.concurrencyKey !== null && compareBytes(keyOf(job), from) >= 0)
      .filter((job) => isServed(services, job) === served)
      .sort((a, b) => compareBytes(keyOf(a), keyOf(b)) || compareClaimOrder(a, b))
      .slice(0, limit),
});
