// All that a backend needs: the contract, and the policy that it applies to the rows it has locked.
export {
  ConflictError,
  RefusedError,
  SchemaError,
  UnavailableError,
  UnknownOutcomeError,
  ValidationError,
} from "../errors.js";
export { administerJob, editJob, mayRetry, retryOf, withoutOlderTwins } from "../policy/administration.js";
export { admit } from "../policy/admission/admit.js";
export { cancelNudge } from "../policy/admission/cancels.js";
export { storeFormat } from "../policy/defaults.js";
export { discardNudge, type Effects, effectsOf, forgetting, forgottenBy } from "../policy/effects.js";
export { type EnqueueFacts, guardsOf, type KeyLoad, planEnqueue, type UsedKey } from "../policy/enqueue.js";
export { awaitedEventKept, emitted, setAside } from "../policy/events.js";
export { acceptedOf, inboxExcerpt, isSameInboxRow, type Refusal, refusalsOf } from "../policy/inbox.js";
export { dueAtOf, keysOf, linePrefix, windowPrefix } from "../policy/lines.js";
export { appendedLog } from "../policy/logs.js";
export { claimedRow, newRow } from "../policy/new-row.js";
export { noticeKept, noticesToTake } from "../policy/notices.js";
export { nudgesFor, nudgesOnEnding, nudgesOnInsert } from "../policy/nudges.js";
export {
  cancelPipeline,
  doneTopic,
  newPipeline,
  outputTopic,
  pipelineNudge,
  revivePipeline,
  sequelNudges,
  undoRecheck,
} from "../policy/pipeline.js";
export { newSalt, newToken } from "../policy/random.js";
export { isServed } from "../policy/roster.js";
export { runsKept, runsTopic } from "../policy/schedule-runs.js";
export { holdsBack, supersedes } from "../policy/singleton-key.js";
export {
  compareBytes,
  compareClaimOrder,
  compareIds,
  isClaimed,
  isDue,
  isFinal,
  isQueuedSingleton,
  liveStages,
  twinKeyOf,
} from "../policy/stages.js";
export { isOutcomeOfWork, planSteps, recalled, type SteppingJob } from "../policy/steps.js";
export { claimJob, crashJob, releaseJob, settleJob, startJob } from "../policy/transitions.js";
export { standsFor } from "../policy/twins.js";
export { type Awaitable, drive, type Flow, wait } from "../support/flow.js";
export type * from "./backend.js";
export type * from "./gate-store.js";
export type * from "./history.js";
export type * from "./inbox.js";
export type * from "./inspection.js";
export type * from "./job.js";
export type * from "./lines.js";
export type * from "./operations.js";
export * from "./optional.js";
export type * from "./roster.js";
export type * from "./steps.js";
