import { type Claim, type ClaimRequest, newToken } from "@strandwork/core/backend";
import type { Bookmark, Dialect } from "./dialect.js";
import type { Run } from "./driver/driver.js";
import { anyClaimable, readThenClaim } from "./verbs/claim.js";

/** Only a worker that is draining a backlog in claims at least this large resumes from a bookmark. */
const draining = 50;
/** The longest, in milliseconds, that a job ahead of the bookmark is passed over. */
const longestResumed = 1000;

/** Kept after a claim that got all that it asked for. */
interface Place {
  bookmark?: Bookmark;
  resumeUntil: number;
}

/**
 * While an old snapshot is open, every claim from the start of the index walks all the rows deleted since. So a
 * draining worker resumes where it left off, and gives about a tenth of its time to looking from the start, where
 * more urgent jobs and late commits appear.
 */
export class Claimer {
  readonly #places = new Map<string, Place>();

  constructor(
    private readonly dialect: Dialect,
    private readonly run: Run,
    private readonly onPassedOver: () => void,
  ) {}

  async claim(request: ClaimRequest): Promise<Claim[]> {
    if (!request.queues.length || !request.names.length) return [];
    const key = JSON.stringify([
      request.owner,
      request.queues,
      request.names,
      request.minPriority,
      request.maxPriority,
    ]);
    const place = this.#places.get(key);
    if (place?.bookmark && request.prefetch && performance.now() < place.resumeUntil) {
      const { claims, last } = await this.#claim(request, place.bookmark);
      if (claims.length === request.limit) {
        place.bookmark = last;
      } else {
        this.#places.delete(key);
        // Coming back short tells the worker that there is no more, so what lies ahead of the bookmark is announced.
        this.onPassedOver();
      }
      if (claims.length) return claims;
    }
    if (!this.dialect.claim && !place && !(await this.run("read", (db) => anyClaimable(db, request)))) return [];
    const began = performance.now();
    // A claim that overlaps this one need not look from the start as well.
    if (place) place.resumeUntil = began + longestResumed;
    const { claims, last } = await this.#claim(request, undefined);
    this.#places.delete(key);
    if (claims.length === request.limit) {
      const now = performance.now();
      const bookmark = this.dialect.keepsDeadRows && claims.length >= draining ? last : undefined;
      this.#remember(key, { bookmark, resumeUntil: now + Math.min(longestResumed, 10 * (now - began)) });
    }
    return claims;
  }

  #remember(key: string, place: Place) {
    if (this.#places.size > 1000) this.#places.clear();
    this.#places.set(key, place);
  }

  #claim(request: ClaimRequest, after: Bookmark | undefined) {
    const { dialect } = this;
    const claim = dialect.claim?.bind(dialect) ?? readThenClaim;
    return this.run(dialect.claim ? "statement" : "claim", (db) => claim(db, request, newToken(), after));
  }
}
