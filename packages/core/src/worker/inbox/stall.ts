import type { InboxRow, InboxStall } from "../../backend/inbox.js";
import { describeFailure } from "../../job/failure.js";
import { compareIds } from "../../policy/stages.js";
import { clip } from "../../support/words.js";

/** Fewer failures in a row than this may be a passing fault of the connection. */
const failuresTold = 3;

const textOf = (error: unknown) => clip(describeFailure(error).message, 300);

/** A row has no time of its own, so only a worker that keeps finding it can tell that the inbox is not moving. */
export class StallWatch {
  #oldest: { rowId: string; name: string; since: number } | undefined;
  /** Why each of these rows could not even be stored as a failed job. */
  readonly #refusals = new Map<string, string>();
  #failure: { count: number; since: number; error: string } | undefined;

  get stall(): InboxStall | undefined {
    const waited = (since: number) => Math.round(performance.now() - since);
    if (this.#failure && this.#failure.count >= failuresTold)
      return { waited: waited(this.#failure.since), error: this.#failure.error };
    if (!this.#oldest) return undefined;
    const { rowId, name, since } = this.#oldest;
    return { row: { id: rowId, name }, waited: waited(since), error: this.#refusals.get(rowId) };
  }

  sawOldest(row: InboxRow | undefined): void {
    if (row?.id === this.#oldest?.rowId) return;
    this.#oldest = row && { rowId: row.id, name: row.name, since: performance.now() };
    for (const id of this.#refusals.keys()) if (!row || compareIds(id, row.id) < 0) this.#refusals.delete(id);
  }

  /** Says whether that is news. */
  sawRefusal({ id }: InboxRow, error: unknown): boolean {
    const isNew = !this.#refusals.has(id);
    this.#refusals.set(id, textOf(error));
    return isNew;
  }

  sawFailure(error: unknown): void {
    const { count = 0, since = performance.now() } = this.#failure ?? {};
    this.#failure = { count: count + 1, since, error: textOf(error) };
  }

  sawSuccess(): void {
    this.#failure = undefined;
  }
}
