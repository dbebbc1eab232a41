import { liveWorkers } from "../../admin/workers.js";
import type { Agenda, Backend, WorkerRecord } from "../../backend/backend.js";
import type { RosterChange } from "../../policy/admission/roster.js";
import { Roster } from "../../policy/roster.js";

const rosterOf = (workers: WorkerRecord[]) => Roster.of(workers.map(({ details }) => details));

/** Notices when the stored roster differs from the workers that are alive. Every worker does; none leads. */
export class RosterKeeper {
  /** The digest for the workers as last seen, or `null` if they take no job. */
  #expected: string | null | undefined;

  constructor(
    private readonly backend: Backend,
    private readonly ownId: string,
  ) {}

  /** Takes the workers as they are just after this one's heartbeat. Says whether they differ from before. */
  see(workers: WorkerRecord[]): boolean {
    const before = this.#expected;
    const now = workers.find(({ id }) => id === this.ownId)?.seenAt ?? 0;
    this.#expected = rosterOf(workers.filter(({ expiresAt }) => expiresAt > now))?.digest ?? null;
    return before !== undefined && before !== this.#expected;
  }

  /** What to store in place of the agenda's roster, if anything. Its own view may be the stale one, so it looks again. */
  async change(agenda: Agenda): Promise<RosterChange | undefined> {
    return this.#expected === null || this.#expected === agenda.roster ? undefined : this.look(agenda);
  }

  async look({ roster: from, now }: Agenda, leaving = false): Promise<RosterChange | undefined> {
    const workers = await liveWorkers(this.backend, now);
    const to = rosterOf(workers.filter(({ id }) => !leaving || id !== this.ownId));
    this.#expected = to?.digest ?? null;
    return to && to.digest !== from ? { from, to } : undefined;
  }
}
