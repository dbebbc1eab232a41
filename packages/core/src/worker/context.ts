import type { AsyncResource } from "node:async_hooks";
import type { StepStore } from "../backend/steps.js";
import type { Middleware, RunContext } from "../job/context.js";
import type { UsualRuns } from "../policy/usual-runs.js";
import type { Runtime } from "../runtime/runtime.js";
import type { Indexed, IndexedSet } from "../support/indexed-set.js";
import type { Events } from "./events.js";
import type { HeldClaim, RunningHandler } from "./held-claim.js";
import type { StallWatch } from "./inbox/stall.js";
import type { Pools } from "./isolation/pools.js";
import type { LogWriter } from "./logging/log-writer.js";
import type { WorkerConfig } from "./options.js";
import type { Abandoned } from "./running/abandoned.js";
import type { OwnNotices } from "./settling/own-notices.js";
import type { Settler } from "./settling/settler.js";
import type { Habits } from "./steps/habits.js";
import type { JournalRoom } from "./steps/journal-room.js";
import type { StepWriter } from "./steps/step-writer.js";
import type { BlockWatch } from "./upkeep/block-watch.js";
import type { Lease } from "./upkeep/lease.js";
import type { PeerWatch } from "./upkeep/peer-watch.js";

/** What the parts of one worker share. */
export interface WorkerContext extends Runtime {
  id: string;
  client: RunContext["client"];
  config: WorkerConfig;
  middleware: Middleware[];
  events: Events;
  /** The async context in which the worker was started. */
  scope: AsyncResource;
  lease: Lease;
  peers: PeerWatch;
  settler: Settler;
  notices: OwnNotices;
  stepWriter(store: StepStore): StepWriter;
  /** `undefined` if the backend stores no logs. */
  logWriter: LogWriter | undefined;
  habits: Habits;
  journalRoom: JournalRoom;
  abandoned: Abandoned;
  pools: Pools;
  blocks: BlockWatch;
  inboxWatch: StallWatch;
  heldClaims: IndexedSet<HeldClaim>;
  executions: IndexedSet<RunningHandler>;
  /** Work that a stop waits for: failure hooks, last lines of logs, the release of batch locks, and a drain's upkeep. */
  chores: Set<Promise<void>>;
  /** Jobs, by name, that have called `ctx.completeIn`. Their next run may have its transaction open from the start. */
  completingIn: Set<string>;
  /** How many transactions of handlers are under way, or waiting for a connection. */
  transactions: number;
  /** Attempts that have ended since the counts were last stored. */
  activity: { completed: number; failed: number };
  usualRuns: UsualRuns;
  /** It has been told to stop, and claims no more. */
  stopping: boolean;
  /** How many jobs it has ever claimed. */
  claimed: number;
  /** Claim calls whose jobs are not yet among `heldClaims`. */
  claiming: IndexedSet<Indexed & { call: Promise<unknown> }>;
  /** A claim is back. `full`: it got all that it asked for. */
  onClaimed(claimed: HeldClaim[], full: boolean): void;
  /** A claim call failed, so the database may have given this worker jobs that it never heard of. */
  onDoubt(): void;
  /** A job may have failed for good outside any attempt. */
  onUnseenFailure(): void;
  /** The ends of these claims are stored. */
  onStored(heldClaims: HeldClaim[]): void;
}

export function forget({ heldClaims }: WorkerContext, held: HeldClaim): void {
  if (heldClaims.has(held)) held.account.bytes -= held.bytes;
  heldClaims.delete(held);
}
