import type { AnyJob, Client, EnqueueItem, EnqueueResult, JobOptions } from "@strandwork/core";
import { inboxRow } from "@strandwork/core/internal";
import { Failure, messageOf } from "../failure.js";

export interface Item {
  payload: unknown;
  options: JobOptions;
}

/** Where the command puts its jobs. */
export interface Destination {
  /** What it has against these items, if anything. It stores nothing. */
  objection(items: Item[]): Promise<string | undefined>;
  /** Stores all or none. A row of the inbox has no result yet. */
  store(items: Item[]): Promise<EnqueueResult[]>;
}

const notAJob = {} as EnqueueItem;

export function queueOf(client: Client, job: AnyJob): Destination {
  // Not a spread, which would parse every line at once.
  const withJob = (items: Item[]) => items.map((item) => Object.assign(item, { job }));
  return {
    // The client checks jobs in order and stores all or none, so one more that is sure to be refused makes a dry run.
    async objection(items) {
      const error = await client.enqueueMany([...withJob(items), notAJob]).catch((thrown) => thrown);
      if (error instanceof Failure) throw error;
      if (error?.field !== `jobs[${items.length}].job`) return messageOf(error).replace(/jobs\[\d+\]\./, "");
    },
    store: (items) => client.enqueueMany(withJob(items)),
  };
}

/** A worker makes the jobs, so the schema, queue and keys of its definition apply. */
export function inboxOf({ backend, maxPayloadBytes }: Client, name: string, version?: number): Destination {
  const { inbox } = backend;
  if (!inbox) {
    throw new Failure(`The ${backend.name} backend has no inbox, so the job's definition is needed`, [
      'Give --config a module that exports "jobs", or use --direct.',
    ]);
  }
  const rowOf = ({ payload, options }: Item) => inboxRow(name, payload, { version, ...options }, maxPayloadBytes);
  return {
    async objection(items) {
      try {
        for (const item of items) rowOf(item);
      } catch (error) {
        if (error instanceof Failure) throw error;
        return messageOf(error);
      }
    },
    async store(items) {
      await inbox.add(items.map(rowOf));
      return [];
    },
  };
}
