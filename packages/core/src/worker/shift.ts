import type { AsyncResource } from "node:async_hooks";
import type { Claim, ClaimRequest } from "../backend/index.js";
import type { Client } from "../client/client.js";
import type { Runtime } from "../client/runtime.js";
import type { Middleware } from "../job/context.js";
import type { Events } from "./events.js";
import type { Execution } from "./execution.js";
import type { Lease } from "./lease.js";
import type { WorkerConfig } from "./options.js";
import type { PeerWatch } from "./peer-watch.js";
import type { Member, Roster } from "./roster.js";
import type { Settler } from "./settler.js";

/**
 * A claim, from the moment that it arrives until its end is stored. Like all that a job keeps for that long, it is
 * no literal: V8, seeing a batch of one literal's objects all survive, makes the later ones in the old generation.
 */
export class Holding implements Member {
  seat = -1;
  /** It was found to be cancelled or lost, and must not start. */
  withdrawn = false;
  /** Set while a handler has it. */
  execution: Execution | undefined = undefined;
  /** The write that records its start after the fact, if there has been one. */
  recording: Promise<unknown> | undefined = undefined;
  readonly bytes: number;

  constructor(
    readonly claim: Claim,
    /** The database has it as `prefetched`. */
    public prefetched: boolean,
    /** The sum of payloads that it counts toward. */
    readonly account: Account,
  ) {
    this.bytes = Buffer.byteLength(claim.payload);
  }
}

export interface Account {
  bytes: number;
}

export function forget({ holdings }: Shift, holding: Holding): void {
  if (holdings.has(holding)) holding.account.bytes -= holding.bytes;
  holdings.delete(holding);
}

/** What the parts of one worker share. */
export interface Shift extends Runtime {
  id: string;
  client: Client;
  config: WorkerConfig;
  middleware: Middleware[];
  events: Events;
  /** The async context in which the worker was started. */
  scope: AsyncResource;
  lease: Lease;
  peers: PeerWatch;
  settler: Settler;
  holdings: Roster<Holding>;
  executions: Roster<Execution>;
  /** Work that a stop waits for: failure hooks, and the release of batch locks. */
  chores: Set<Promise<void>>;
  /** Attempts that have ended since the counts were last stored. */
  activity: { completed: number; failed: number };
  /** How many jobs it has ever claimed. */
  claimed: number;
  /** Claim calls whose jobs are not yet among the holdings. */
  claiming: Roster<Member & { call: Promise<unknown> }>;
  /** A claim call failed, so the database may have given this worker jobs that it never heard of. */
  onDoubt(): void;
  /** A job may have failed for good outside any attempt. */
  onUnseenFailure(): void;
  /** The ends of these claims are stored. */
  onStored(holdings: Holding[]): void;
}

export type Ask = (request: ClaimRequest) => Promise<Claim[]>;

/** Claims jobs and registers them. Gives none if the lease lapsed meanwhile, as they may already be someone else's. */
export async function claim(
  shift: Shift,
  request: Pick<ClaimRequest, "names" | "limit" | "prefetch" | "maxBytes" | "skipCursors">,
  account: Account,
  ask: Ask = (request) => shift.backend.getAndLockNextAvailable(request),
): Promise<Holding[]> {
  const { config, lease, holdings } = shift;
  const { queues, minPriority, maxPriority, forcedLatency } = config;
  const { term } = lease;
  const call = ask({ owner: shift.id, queues, minPriority, maxPriority, forcedLatency, ...request }).then((claims) =>
    claims.map((claim) => {
      const holding = new Holding(claim, claim.careful || request.prefetch === true, account);
      account.bytes += holding.bytes;
      holdings.add(holding);
      return holding;
    }),
  );
  const inFlight = { seat: -1, call };
  shift.claiming.add(inFlight);
  try {
    const claimed = await call;
    shift.claimed += claimed.length;
    if (lease.holds() && lease.term === term) return claimed;
    shift.settler.giveBack(claimed);
    return [];
  } catch (error) {
    shift.onDoubt();
    throw error;
  } finally {
    shift.claiming.delete(inFlight);
  }
}

export const claimsInFlight = ({ claiming }: Shift) => Promise.allSettled(Array.from(claiming, ({ call }) => call));

/** Records the start of jobs that may not run without that. Gives those that may now run. */
export async function recordStart(shift: Shift, holdings: Holding[]): Promise<Holding[]> {
  const careful = holdings.filter((holding) => holding.claim.careful);
  if (!careful.length) return holdings;
  try {
    const tokens = await shift.backend.transferLock(
      careful.map((holding) => holding.claim),
      shift.id,
    );
    for (const [i, holding] of careful.entries()) {
      holding.prefetched = false;
      if (tokens[i] === null) forget(shift, holding);
    }
    // A job that was refused its start may have expired.
    if (tokens.includes(null)) shift.onUnseenFailure();
    return holdings.filter((holding) => shift.holdings.has(holding));
  } catch (error) {
    shift.events.report(error, "Could not record the start of a job");
    shift.settler.giveBack(holdings);
    return [];
  }
}
