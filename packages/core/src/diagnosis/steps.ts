import { readJobs } from "../admin/read-jobs.js";
import { misfitTopic, readMisfit } from "../policy/misfits.js";
import { groupBy } from "../support/collections.js";
import { quote } from "../support/words.js";
import { type Check, counted, worst } from "./problem.js";

const sample = 1000;

export const misfitJobs: Check = async function* ({ backend }) {
  const noted = ((await backend.history?.list(misfitTopic, sample)) ?? []).map((record) => readMisfit(record).id);
  const ids = noted.length ? await backend.findIds({ ids: noted, stages: ["time"] }, { limit: noted.length }) : [];
  const misfits = [];
  for await (const { id, name, settings } of readJobs(backend, ids))
    if (settings.suspension?.kind === "misfit") misfits.push({ id, name, ...settings.suspension });
  const groups = [...groupBy(misfits, ({ name }) => name).values()].sort((a, b) => b.length - a.length);
  for (const group of groups.slice(0, worst.limit)) {
    const { id, name, step, asked } = group[0] as (typeof misfits)[number];
    const instead = asked === undefined ? "" : `, and asks for ${quote(asked)}`;
    const message = `${counted(group.length, `${quote(name)} job`, noted.length === sample)} cannot go on in the deployed code. Job ${id} has stored step ${quote(step)}, but its handler does not ask for that${instead}. Deploy code that fits, or cancel with force.`;
    yield { kind: "misfit", level: "error", message, name, jobId: id, step };
  }
};
