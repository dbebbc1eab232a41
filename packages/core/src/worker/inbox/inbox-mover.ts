import { servedNames } from "../../admin/inbox.js";
import { liveWorkers } from "../../admin/workers.js";
import type { WorkerRecord } from "../../backend/backend.js";
import type { InboxEntry, InboxLimits, InboxMove, InboxStore } from "../../backend/inbox.js";
import { UnsupportedError } from "../../errors.js";
import type { ParsedJob } from "../../job/define.js";
import { describeFailure } from "../../job/failure.js";
import { maxInboxOptionsBytes } from "../../policy/inbox.js";
import { compareIds } from "../../policy/stages.js";
import { jobNamesOf, routeFor } from "../../policy/versions.js";
import { groupBy } from "../../support/collections.js";
import { Loop } from "../../support/loop.js";
import { isRefusal } from "../../support/refusal.js";
import type { WorkerContext } from "../context.js";
import { entryFor, type RowEntry } from "./entry.js";
import { SetAside } from "./set-aside.js";

const batch = { fewestRows: 16, mostRows: 1000, bytes: 4 * 2 ** 20, preparingMs: 100 };
/** For how many milliseconds all rows wait behind another worker's row. After that, only those with a strand do. */
const peerPatience = 1000;

type Attempt = InboxMove | { error: unknown };

const isRefused = (outcome: Attempt) => typeof outcome === "object";

const hasStrand = ({ job, problem }: InboxEntry) => job.strand !== null && problem === undefined;

/**
 * Turns the inbox's rows of this worker's names into jobs. Rows are read and prepared with no lock held, since a schema
 * may be slow. Several workers may prepare the same rows, and the store lets one of them move each.
 */
export class InboxMover {
  readonly names: string[];
  readonly #specs: Map<string, ParsedJob[]>;
  readonly #limits: InboxLimits;
  readonly #loop: Loop;
  #setAside = new SetAside();
  #retrySetAside = false;
  #awaited: { id: string; since: number } | undefined;
  #limit = batch.mostRows;
  #moved = 0;
  #fruitless = 0;
  #quiet = false;

  constructor(
    private readonly worker: WorkerContext,
    private readonly store: InboxStore,
    private readonly onMoved: () => void,
  ) {
    this.#specs = groupBy(
      worker.config.jobs.toSorted((a, b) => (b.version ?? 1) - (a.version ?? 1)),
      (spec) => spec.name,
    );
    this.names = [...this.#specs.keys()];
    this.#limits = { payload: worker.maxPayloadBytes, options: maxInboxOptionsBytes };
    this.#loop = new Loop(
      async () => {
        const pause = await this.#turn();
        worker.inboxWatch.sawSuccess();
        return pause;
      },
      (error) => {
        worker.inboxWatch.sawFailure(error);
        worker.events.report(error, "Could not turn the inbox's rows into jobs");
      },
      1000,
    );
  }

  /** A look that began after the latest `wake` found nothing that could move. */
  get idle() {
    return this.#quiet && !this.#loop.woken;
  }

  /** `afresh`: it also tries the rows that it has set aside. */
  wake(afresh = false) {
    this.#retrySetAside ||= afresh;
    this.#loop.wake();
  }

  /** What the admitter's poll found. For as long as that answers, this needs no poll of its own. */
  see(waiting: boolean | undefined) {
    if (waiting) this.wake();
    else if (waiting === false && this.idle) this.#loop.sleep(this.#ownPoll);
  }

  stop(): Promise<void> {
    return this.#loop.stop();
  }

  get #ownPoll() {
    return Math.min(2 * this.worker.config.pollInterval + 100, 2 ** 31 - 1);
  }

  async #turn(): Promise<number> {
    const began = performance.now();
    this.#quiet = false;
    if (this.#retrySetAside || this.#setAside.rest <= 0) this.#setAside = new SetAside();
    this.#retrySetAside = false;
    const setAside = this.#setAside;
    const entries = setAside.full ? [] : await this.#prepare();
    if (!entries.length) {
      this.#quiet = true;
      return Math.min(this.#ownPoll, setAside.rest);
    }
    const before = { moved: this.#moved, setAside: setAside.ids.length };
    try {
      await this.#move(await this.#inTurn(await this.#withoutMisfits(entries)));
    } finally {
      if (this.#moved > before.moved) this.onMoved();
    }
    if (setAside.ids.length > before.setAside) setAside.noteCost(performance.now() - began);
    const handled = this.#moved - before.moved + setAside.ids.length - before.setAside;
    // Whatever is read and not handled has to be read and prepared again.
    this.#limit = Math.min(batch.mostRows, Math.max(batch.fewestRows, 4 * handled));
    this.#fruitless = handled ? 0 : this.#fruitless + 1;
    return Math.min(this.worker.config.pollInterval, 2 ** this.#fruitless - 1);
  }

  async #prepare(): Promise<RowEntry[]> {
    const rows = await this.store.read({
      names: this.names,
      except: this.#setAside.ids,
      limit: this.#limit,
      maxBytes: batch.bytes,
      limits: this.#limits,
    });
    if (!this.#setAside.ids.length) this.worker.inboxWatch.sawOldest(rows[0]);
    const deadline = performance.now() + batch.preparingMs;
    const entries: RowEntry[] = [];
    for (const row of rows) {
      entries.push(await entryFor(this.#specs.get(row.name) as ParsedJob[], row, this.#limits));
      if (performance.now() > deadline) break;
    }
    return entries;
  }

  /**
   * In a rolling deploy a newer worker's schema may accept a row, so only the newest that would take it refuses it. A
   * row of a version that this worker lacks waits for one that has it.
   */
  async #withoutMisfits(entries: RowEntry[]): Promise<InboxEntry[]> {
    if (!entries.some(({ misfit }) => misfit)) return entries;
    const { backend, id, inboxWatch } = this.worker;
    const workers = (await liveWorkers(backend, await backend.now())).sort((a, b) => a.startedAt - b.startedAt);
    const newer = workers.slice(workers.findIndex((worker) => worker.id === id) + 1);
    const hasTaker = (some: WorkerRecord[], { row, version }: RowEntry) =>
      some.some(({ details }) =>
        version ? details.names.includes(routeFor(row.name, version)) : jobNamesOf(details).includes(row.name),
      );
    for (const entry of entries)
      if (entry.foreign && !hasTaker(workers, entry)) inboxWatch.sawRefusal(entry.row, new Error(entry.problem));
    return this.#setAside.sift(
      entries,
      (entry: RowEntry) => entry.foreign ?? (entry.misfit === true && hasTaker(newer, entry)),
    );
  }

  /** Only a row's own definition tells its strand. So a row with a strand lets other workers' earlier rows go first. */
  async #inTurn(entries: InboxEntry[]): Promise<InboxEntry[]> {
    const id = entries.some(hasStrand) ? await this.#firstOfPeers() : undefined;
    if (id === undefined) return entries;
    if (this.#awaited?.id !== id) this.#awaited = { id, since: performance.now() };
    const early = (entry: InboxEntry) => hasStrand(entry) && compareIds(entry.row.id, id) > 0;
    if (performance.now() - this.#awaited.since > peerPatience) return this.#setAside.sift(entries, early);
    const first = entries.findIndex(early);
    return first < 0 ? entries : entries.slice(0, first);
  }

  async #firstOfPeers(): Promise<string | undefined> {
    const names = [...(await servedNames(this.worker.backend))].filter((name) => !this.#specs.has(name));
    if (!names.length) return undefined;
    const limits = { payload: 0, options: 0 };
    return (await this.store.read({ names, except: [], limit: 1, maxBytes: 1, limits }))[0]?.id;
  }

  /** Halves a batch that is held or refused, until it has found the rows that are. Says whether later rows may follow. */
  async #move(candidates: InboxEntry[]): Promise<boolean> {
    const entries = this.#setAside.sift(candidates);
    if (!entries.length) return true;
    const outcome = await (entries.length > 1 ? this.#store(entries) : this.#storeAlone(entries[0] as InboxEntry));
    if (outcome === "moved") this.#moved += entries.length;
    if (outcome === "moved" || outcome === "busy") return outcome === "moved";
    if (entries.length === 1) {
      this.#setAside.add(entries[0] as InboxEntry);
      return true;
    }
    const half = entries.length >> 1;
    return (await this.#move(entries.slice(0, half))) && this.#move(entries.slice(half));
  }

  /** A row that is refused becomes a failed job. If that is refused too, the row stays, since nothing may be lost. */
  async #storeAlone(entry: InboxEntry): Promise<Attempt> {
    let outcome = await this.#store([entry]);
    // A passing fault, such as a statement's timeout, looks just like a refusal.
    if (isRefused(outcome)) outcome = await this.#store([entry]);
    if (isRefused(outcome) && entry.problem === undefined) {
      const problem = `Its job could not be stored: ${describeFailure(outcome.error).message}`;
      outcome = await this.#store([{ ...entry, problem }]);
    }
    const { events, inboxWatch } = this.worker;
    if (isRefused(outcome) && inboxWatch.sawRefusal(entry.row, outcome.error))
      events.report(outcome.error, `Could not turn inbox row ${entry.row.id} into a job, not even a failed one`);
    return outcome;
  }

  async #store(entries: InboxEntry[]): Promise<Attempt> {
    try {
      return await this.store.move(entries, this.#limits);
    } catch (error) {
      if (isRefusal(error) || error instanceof UnsupportedError) return { error };
      throw error;
    }
  }
}
