import { ValidationError } from "@strandwork/core";
import { plural } from "../format.js";
import type { JobAction } from "../job-actions.js";
import { jobFilterOf } from "../query.js";
import type { Source } from "../source.js";
import { type Action, done, type Outcome } from "./outcome.js";
import { explain } from "./reasons.js";
import { suitedIds, type Target, targetOf } from "./target.js";

/** The page adds these up, since it sends many ids in several requests. */
interface JobsOutcome extends Outcome {
  changed: number;
  skipped: number;
  why: string;
}

async function actOnIds(source: Source, action: JobAction, target: Target, ids: string[]): Promise<JobsOutcome> {
  // The client says only how many jobs changed, so which ones did not is worked out from a look before and after.
  const suited = await suitedIds(source, action, target, ids.length);
  const changed = suited.length ? await source.client.jobs[action.name](jobFilterOf({ ...target, ids: suited })) : 0;
  const missed = suited.length - changed;
  const stayed = missed && changed ? await suitedIds(source, action, { ids: suited }, suited.length) : suited;
  const known = stayed.length === missed ? stayed : [];
  const tried = new Set(suited);
  const reasons = [
    await explain(source, action, [...ids.filter((id) => !tried.has(id)), ...known], target.state),
    missed > known.length && `${plural(missed, "job")} had just started, ended or been cancelled.`,
  ];
  const skipped = ids.length - changed;
  const rest = skipped ? ` It did not apply to ${plural(skipped, "job")}.` : "";
  const text = `${action.done} ${plural(changed, "job")}.${rest}`;
  return { text, applied: !skipped, changed, skipped, why: reasons.filter(Boolean).join(" ") };
}

export const actOnJobs =
  (action: JobAction): Action =>
  async (client, query, source) => {
    const target = targetOf(query);
    if (target.ids) return actOnIds(source, action, target, target.ids);
    // The client would search the stored payloads, and so tell of what is redacted.
    if (target.search) throw new ValidationError("search", "needs the ids of the jobs that it found");
    return done(
      `${action.done} ${plural(await client.jobs[action.name](jobFilterOf({ ...target, all: true })), "job")}.`,
    );
  };
