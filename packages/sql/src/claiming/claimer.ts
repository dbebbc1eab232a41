import { type Claim, type ClaimRequest, newToken } from "@strandwork/core/internal";
import type { Among, Bookmark, Claimed, Dialect } from "../dialect/dialect.js";
import type { Run } from "../executor/executor.js";
import { anyClaimable, nextClaimable, readThenClaim } from "./claim.js";
import { duePriorities, type Entry } from "./lineup.js";

/** Only a worker that is draining a backlog in claims at least this large resumes from a bookmark. */
const draining = 50;
/** The longest, in milliseconds, that a job ahead of the bookmark is passed over. */
const longestResumed = 1000;
/** The most jobs that one read lines up. */
const deepest = 6000;

/** A claim locks up to its limit in each queue. With more than a few, it pays to find the right jobs first. */
export const hasManyQueues = ({ queues }: ClaimRequest) => queues.length > 4;

export const withDistinctQueues = (request: ClaimRequest) => ({ ...request, queues: [...new Set(request.queues)] });

/** How far a worker has got. `next` are jobs that were seen to come after those it took, up to the bookmark. */
interface Progress {
  bookmark: Bookmark | undefined;
  next: Entry[];
  /** The read that is finding more of them. It says whether there may be more still. */
  reading?: Promise<boolean>;
}

/** Kept after a claim that got all that it asked for. */
interface Resume extends Progress {
  resumeUntil: number;
}

const bytesOf = (claims: Claim[]) => claims.reduce((sum, claim) => sum + Buffer.byteLength(claim.payload), 0);

/** What is still to be claimed, or `undefined` if the request has all that it asked for. */
export function restOf(request: ClaimRequest, claims: Claim[]): ClaimRequest | undefined {
  const limit = request.limit - claims.length;
  if (limit <= 0) return undefined;
  const maxBytes = request.maxBytes && request.maxBytes - bytesOf(claims);
  return maxBytes === undefined || maxBytes > 0 ? { ...request, limit, maxBytes } : undefined;
}

/**
 * While an old snapshot is open, every claim from the start of the index walks all the rows deleted since. And with
 * many queues, every such claim looks into each. So a draining worker resumes where it left off, and gives about a
 * tenth of its time to looking from the start, where more urgent jobs and late commits appear.
 */
export class Claimer {
  readonly #resumes = new Map<string, Resume>();

  constructor(
    private readonly dialect: Dialect,
    private readonly run: Run,
    private readonly onPassedOver: () => void,
  ) {}

  async claim(request: ClaimRequest): Promise<Claim[]> {
    const { queues, names, forcedLatency } = request;
    if (!queues.length || !names.length) return [];
    if (!forcedLatency) return this.#claimOn(request);
    const ranges = await this.run("lookup", function* (db) {
      return yield* duePriorities(db, { ...request, stage: "ready", dueBy: (yield* db.now()) - forcedLatency });
    });
    let claims: Claim[] = [];
    for (const priorities of ranges) {
      const rest = restOf(request, claims);
      if (rest) claims = claims.concat(await this.#claimOn({ ...rest, ...priorities }));
    }
    return claims;
  }

  async #claimOn(request: ClaimRequest): Promise<Claim[]> {
    const { owner, queues, names, minPriority, maxPriority } = request;
    const key = JSON.stringify([owner, queues, names, minPriority, maxPriority]);
    const many = hasManyQueues(request);
    const resume = this.#resumes.get(key);
    if (resume?.bookmark && request.prefetch && performance.now() < resume.resumeUntil) {
      const claims = await this.#advance(request, resume);
      if (restOf(request, claims)) {
        this.#resumes.delete(key);
        // Coming back short tells the worker that there is no more, so what lies ahead of the bookmark is announced.
        this.onPassedOver();
      }
      if (claims.length) return claims;
    }
    const opensTransaction = !this.dialect.claim && !many;
    if (opensTransaction && !resume && !(await this.run("read", (db) => anyClaimable(db, request)))) return [];
    const began = performance.now();
    // A claim that overlaps this one need not look from the start as well.
    if (resume) resume.resumeUntil = began + longestResumed;
    const progress: Progress = { bookmark: undefined, next: [] };
    const claims = await this.#advance(request, progress);
    this.#resumes.delete(key);
    if (!restOf(request, claims)) {
      const now = performance.now();
      if (!many && !(this.dialect.keepsDeadRows && claims.length >= draining)) progress.bookmark = undefined;
      if (this.#resumes.size > 1000) this.#resumes.clear();
      this.#resumes.set(key, { ...progress, resumeUntil: now + Math.min(longestResumed, 10 * (now - began)) });
    }
    return claims;
  }

  async #advance(request: ClaimRequest, progress: Progress): Promise<Claim[]> {
    if (hasManyQueues(request)) return this.#claimByIds(request, progress);
    const claims = await this.#claim(request, { after: progress.bookmark });
    const last = claims.at(-1);
    // Not the claim itself, which would keep its payload alive.
    if (last) progress.bookmark = { id: last.id, priority: last.priority, orderAt: last.orderAt };
    return claims;
  }

  /** Others may have taken the jobs that were lined up, so it goes on until it has enough or there are no more. */
  async #claimByIds(request: ClaimRequest, progress: Progress): Promise<Claim[]> {
    let claims: Claim[] = [];
    let more = true;
    // It reaches further each time, since an open transaction may hold thousands of those that come first.
    for (let rest = restOf(request, claims), reach = 1; rest; rest = restOf(request, claims), reach *= 4) {
      const count = Math.min(rest.limit * reach, Math.max(rest.limit, deepest));
      while (!progress.next.length && more) more = await this.#lineUp(request, progress, count);
      const entries = progress.next.splice(0, count);
      if (!entries.length) break;
      const taken = await this.#claim(rest, { ids: new Map(entries.map(({ id, queue }) => [id, queue])) });
      claims = claims.concat(taken);
      // Those that it had no room for are still the next.
      if (!restOf(rest, taken))
        progress.next.unshift(...entries.slice(entries.findIndex(({ id }) => id === taken.at(-1)?.id) + 1));
    }
    return claims;
  }

  /** Claims that overlap share one read. */
  #lineUp(request: ClaimRequest, progress: Progress, count: number): Promise<boolean> {
    const depth = Math.min(deepest, request.prefetch ? Math.max(500, 16 * count) : 2 * count);
    progress.reading ??= this.run("lookup", (db) => nextClaimable(db, request, progress.bookmark, depth))
      .then(({ entries, reached }) => {
        progress.next = progress.next.concat(entries);
        progress.bookmark = reached ?? entries.at(-1) ?? progress.bookmark;
        return reached !== undefined;
      })
      .finally(() => {
        progress.reading = undefined;
      });
    return progress.reading;
  }

  #claim(request: ClaimRequest, among: Among): Promise<Claimed> {
    const { dialect } = this;
    const claim = dialect.claim?.bind(dialect) ?? readThenClaim;
    return this.run(dialect.claim ? "statement" : "claim", (db) => claim(db, request, newToken(), among));
  }
}
