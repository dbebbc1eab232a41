import { readJobs } from "../admin/read-jobs.js";
import { lastErrorOf } from "../policy/history.js";
import { misfitTopic, readMisfit } from "../policy/misfits.js";
import { hasUndoLeft, undoLeftTopic } from "../policy/undos-left.js";
import { groupBy } from "../support/collections.js";
import { clip, quote } from "../support/words.js";
import { type Check, counted, worst } from "./problem.js";

const sample = 1000;

const commonestNames = <T extends { name: string }>(jobs: T[]) =>
  [...groupBy(jobs, ({ name }) => name).values()].sort((a, b) => b.length - a.length).slice(0, worst.limit);

export const misfitJobs: Check = async function* ({ backend }) {
  const noted = (await backend.history.list(misfitTopic, sample)).map((record) => readMisfit(record).id);
  const ids = noted.length ? await backend.findIds({ ids: noted, stages: ["time"] }, { limit: noted.length }) : [];
  const misfits = [];
  for await (const { id, name, settings } of readJobs(backend, ids))
    if (settings.suspension?.kind === "misfit") misfits.push({ id, name, ...settings.suspension });
  for (const group of commonestNames(misfits)) {
    const { id, name, step, asked } = group[0] as (typeof misfits)[number];
    const instead = asked === undefined ? "" : `, and asks for ${quote(asked)}`;
    const message = `${counted(group.length, `${quote(name)} job`, noted.length === sample)} cannot go on in the deployed code. Job ${id} has stored step ${quote(step)}, but its handler does not ask for that in its turn${instead}. Deploy code that fits, or cancel with force, which undoes nothing.`;
    yield { kind: "misfit", level: "error", message, name, jobId: id, step };
  }
};

export const undosLeft: Check = async function* ({ backend }) {
  const noted = (await backend.history.list(undoLeftTopic, sample)).map(({ body }) => body);
  const left = [];
  for await (const job of readJobs(backend, noted))
    if (hasUndoLeft(job))
      left.push({ id: job.id, name: job.name, error: job.stage === "failed" ? lastErrorOf(job) : undefined });
  for (const group of commonestNames(left)) {
    const { id, name, error } = group[0] as (typeof left)[number];
    const why = error ? `: ${clip(error.message, 200)}` : " was cancelled with force while it was being undone";
    const message = `${counted(group.length, `${quote(name)} job`, noted.length === sample)} ended with an undo left, which a retry runs. Job ${id}${why}`;
    yield {
      kind: "undoLeft",
      level: "error",
      message,
      name,
      jobId: id,
      ...(error?.step && { step: error.step }),
    };
  }
};
