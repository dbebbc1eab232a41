import type { Change } from "../../backend/job.js";
import { type Flow, wait } from "../../support/flow.js";
import { requeued } from "../stages.js";
import type { Pass } from "./pass.js";

export function* strandGate(pass: Pass): Flow<void> {
  const strands = pass.nudges.take("strand");
  if (!strands.length) return;
  const heads = yield* wait(pass.store.waitingHeads(strands));
  const locked = yield* pass.lock(heads.map((head) => head.id));
  const changes: Change[] = [];
  for (const head of heads) {
    const job = locked.get(head.id);
    // A different position means that it was cancelled and retried since the read, and is now last.
    if (job?.position !== head.position) pass.stuck.add("strand", head.strand);
    else if (job.stage === "strand") changes.push({ before: job, after: requeued(job, pass.now, { behind: false }) });
  }
  yield* pass.write(changes);
}
