import type { Case } from "../case.js";
import { enqueueingCases } from "./client/enqueueing.js";
import { transactionCases } from "./client/transactions.js";
import { drainingCases } from "./hosts/draining.js";
import { isolationCases } from "./hosts/isolation.js";
import { runnableCases } from "./hosts/runnable.js";
import { contentionCases } from "./inbox/contention.js";
import { rowCases as inboxRowCases } from "./inbox/rows.js";
import { keyCases } from "./keys/index.js";
import { onCallCases } from "./on-call/index.js";
import { operationCases } from "./operations/index.js";
import { pipelineCases } from "./pipelines/index.js";
import { rowCases } from "./rows.js";
import { stepCases } from "./steps/index.js";
import { claimingCases } from "./store/claiming.js";
import { creatingCases } from "./store/creating.js";
import { fencingCases } from "./store/fencing.js";
import { inspectingCases } from "./store/inspecting.js";
import { leasingCases } from "./store/leasing.js";
import { queueCases } from "./store/queues.js";
import { settlingCases } from "./store/settling.js";
import { succeedingCases } from "./store/succeeding.js";
import { suspendingCases } from "./store/suspending.js";
import { timingCases } from "./store/timing.js";
import { tenantCases } from "./tenants/index.js";
import { versionCases } from "./versions/index.js";
import { abandoningCases } from "./worker/abandoning.js";
import { completingInCases } from "./worker/completing-in.js";
import { contextCases } from "./worker/context.js";
import { endlessCases } from "./worker/endless.js";
import { failureCases } from "./worker/failures.js";
import { joiningCases } from "./worker/joining.js";
import { lateReturnCases } from "./worker/late-returns.js";
import { outageCases } from "./worker/outages.js";
import { retryCases } from "./worker/retries.js";
import { runningCases } from "./worker/running.js";
import { stoppingCases } from "./worker/stopping.js";
import { thrownErrorCases } from "./worker/thrown-errors.js";

/** In the order in which to build a backend: each area leans on those before it. */
export const areas: Record<string, Case[]> = {
  rows: rowCases,
  store: [
    ...creatingCases,
    ...claimingCases,
    ...queueCases,
    ...settlingCases,
    ...fencingCases,
    ...leasingCases,
    ...succeedingCases,
    ...timingCases,
    ...suspendingCases,
    ...inspectingCases,
  ],
  client: [...enqueueingCases, ...transactionCases],
  worker: [
    ...runningCases,
    ...retryCases,
    ...thrownErrorCases,
    ...lateReturnCases,
    ...failureCases,
    ...contextCases,
    ...joiningCases,
    ...completingInCases,
    ...stoppingCases,
    ...endlessCases,
    ...outageCases,
  ],
  keys: [...keyCases, ...abandoningCases],
  pipelines: pipelineCases,
  inbox: [...inboxRowCases, ...contentionCases],
  tenants: tenantCases,
  hosts: [...isolationCases, ...drainingCases, ...runnableCases],
  steps: stepCases,
  "on call": onCallCases,
  versions: versionCases,
  operations: operationCases,
};
