import { waitReason } from "../../admin/wait-reason.js";
import type { Backend } from "../../backend/backend.js";
import type { StepRecord } from "../../backend/steps.js";
import { compareIds, liveStages } from "../../policy/stages.js";
import { quote } from "../../support/words.js";
import type { Journal } from "./journal.js";
import { isWaiting } from "./waits.js";

/** How many jobs one search looks at. */
const mostVisited = 1000;

interface Link {
  id: string;
  /** Set if it is a child that waits for this strand. */
  strand?: string;
}

/** Of the children that wait for one strand, the first stands for all. A child with no strand may have children of its own. */
function childrenAmong(records: StepRecord[]): string[] {
  const calls = records.filter((record) => isWaiting(record) && record.details.childId).reverse();
  return [...new Map(calls.map(({ details }) => [details.strand ?? details, details.childId as string])).values()];
}

/** A path of jobs, each of which waits for the next, from `id` to one that waits for `goal`. */
async function pathTo(backend: Backend, goal: string, id: string, seen: Set<string>): Promise<Link[] | undefined> {
  if (id === goal) return [];
  if (seen.has(id) || seen.add(id).size > mostVisited) return;
  const [job] = await backend.findJobs({ ids: [id], stages: liveStages }, { limit: 1 });
  if (!job) return;
  const { journal, caller } = job.settings;
  const wait = job.behind || job.singleton !== null ? await waitReason(backend, job) : null;
  const blocker = wait?.reason === "strand" || wait?.reason === "singleton" ? wait : undefined;
  const calls = !blocker && journal?.calls ? childrenAmong(await backend.steps.read(journal.name)) : [];
  for (const next of blocker ? [blocker.jobId] : calls) {
    const rest = await pathTo(backend, goal, next, seen);
    if (rest) return [{ id, ...(caller && blocker?.reason === "strand" && { strand: blocker.key }) }, ...rest];
  }
}

/**
 * Fails one child if the job's children wait for a strand whose holder waits, through others, for this job. Each job of
 * such a cycle looks after its call is stored, so the last sees all of it. They all choose the same child.
 */
export async function breakDeadlock(journal: Journal): Promise<boolean> {
  const { worker, held } = journal.execution;
  const { backend } = worker;
  const seen = new Set<string>();
  for (const child of childrenAmong([...journal.waiting.values()].filter(({ details }) => details.strand))) {
    const path = (await pathTo(backend, held.claim.id, child, seen)) ?? [];
    const victim = path.filter(({ strand }) => strand !== undefined).sort((a, b) => compareIds(b.id, a.id))[0];
    if (!victim) continue;
    const jobs = [held.claim.id, ...path.map(({ id }) => id)].join(", ");
    const message = `It could never get strand ${quote(victim.strand as string)}, because jobs ${jobs} wait for each other`;
    await backend.administer([victim.id], { kind: "failDeadlocked", message, stages: ["strand"] });
    worker.onUnseenFailure();
    return true;
  }
  return false;
}
