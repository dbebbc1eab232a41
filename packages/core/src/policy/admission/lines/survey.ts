import type { Line, LineGateStore, Turn } from "../../../backend/lines.js";
import { groupBy } from "../../../support/collections.js";
import { type Flow, wait } from "../../../support/flow.js";
import { tenantKeyOf } from "../../lines.js";
import { compareClaimOrder } from "../../stages.js";
import { type Pass, type Prospects, passSize } from "../pass.js";
import { type Slots, slotsFor } from "../slots.js";
import { Contender, insists, lineFor, type Waiter } from "./contender.js";
import { Window, type Windows } from "./windows.js";

/** What a line can wait for: a concurrency key, or room in a window. */
export type Resource = string | Window;

export const placeOf = (resource: Resource) => (typeof resource === "string" ? resource : resource.place);

export const resourcesOf = ({ keys, window }: Contender): Resource[] => [
  ...keys.map(({ key }) => key),
  ...(window ? [window] : []),
];

export const mayLineStart = (mayStart: Prospects, { queue, route, details }: Line) =>
  mayStart({ queue, name: route, priority: details.priority });

const shareOf = (depth: number, count: number) => Math.max(2, Math.min(depth, Math.floor(passSize / count)));

/** Reads for each item up to its own limit, in one query for each power of two. */
function* readEach<Item, Row>(
  items: Item[],
  limitOf: (item: Item) => number,
  read: (some: Item[], limit: number) => Flow<Row[]>,
): Flow<[Item[], number, Row[]][]> {
  const groups: [Item[], number, Row[]][] = [];
  for (const [limit, some] of groupBy(items, (item) => 2 ** Math.ceil(Math.log2(limitOf(item)))))
    groups.push([some, limit, yield* read(some, limit)]);
  return groups;
}

/** The front of what waits for some resources. `depth` says how far to look where their room is not known. */
export class Survey {
  readonly contenders = new Map<string, Contender>();
  /** Waiters that have one key and no line. */
  readonly singles: Contender[] = [];
  readonly turns = new Map<string, Turn>();
  /** Where a read was cut short, the last that it gave. Others may wait beyond. */
  readonly lastTurns: [Resource, Turn][] = [];
  readonly lastInOrder: [string, Waiter][] = [];
  /** Parties that may have more lines than were read, each with what it was read for. */
  readonly unreadParties = new Map<string, Resource>();
  slots = new Map<string, Slots>();

  constructor(
    private readonly pass: Pass,
    private readonly store: LineGateStore,
    private readonly windows: Windows,
    private readonly depth: number,
  ) {}

  add(line: Line, stored: Line | undefined): Contender {
    const contender = this.contenders.get(line.name) ?? new Contender(line, stored);
    if (line.weight !== null) {
      contender.window ??= this.windows.for(line);
      contender.window.lightest = Math.min(contender.window.lightest, line.weight);
    }
    this.contenders.set(line.name, contender);
    return contender;
  }

  /** Call `add` first for the lines that were nudged. */
  *read(resources: Resource[]): Flow<void> {
    const nudged = [...this.contenders.values()];
    yield* this.windows.read();
    const keys = resources.filter((resource) => typeof resource === "string");
    // Each nudged line has freed about one slot.
    const freed = groupBy(nudged.flatMap(resourcesOf), (resource) => resource);
    const depthAt = (key: string) =>
      Math.min(passSize, Math.max(shareOf(this.depth, keys.length), 2 * (freed.get(key)?.length ?? 0)));
    yield* this.#readKeys(keys, depthAt);
    for (const window of resources) if (window instanceof Window) yield* this.#readWindow(window);
    yield* this.#readSlots();
    yield* this.windows.read();
    yield* this.#readJobs(new Set(nudged));
  }

  /** Gives a fair line its tenant's key if that is limited or paused, or was when the line came to wait there. */
  *addTenantKeys(): Flow<void> {
    const fair = [...this.contenders.values()].filter(
      ({ line, keys }) => line.weight !== null && keys === line.details.keys,
    );
    const limited = yield* this.pass.limitedTenants(fair.map(({ line }) => tenantKeyOf(line.name)));
    for (const one of fair) {
      const key = tenantKeyOf(one.line.name);
      if (limited.has(key) || one.line.details.place === key) one.keys = [{ key }, ...one.keys];
    }
  }

  /** A line that has room kept at one of the keys joins the round, where it may have to give that up. */
  *#readSlots(): Flow<void> {
    for (let known = -1; known < this.contenders.size; ) {
      known = this.contenders.size;
      yield* this.addTenantKeys();
      const keys = [...this.contenders.values(), ...this.singles].flatMap((one) => one.keys);
      this.slots = yield* slotsFor(this.pass, keys);
      for (const { reservers } of this.slots.values()) for (const line of reservers) this.add(line, line);
    }
  }

  /** How many of the line's jobs the resource has room for. */
  roomAt(resource: Resource, { line, orderAt }: Contender): number {
    // A line that insists has had its turn, when it lacked a key. The two may never be free at the same moment.
    if (resource instanceof Window)
      return orderAt <= resource.dueBy ? Math.max(resource.room(line.details.priority), Number(insists(line))) : 0;
    const limits = line.details.keys.find(({ key }) => key === resource) ?? {};
    return this.pass.recalling.has(resource) ? 0 : (this.slots.get(resource) as Slots).roomFor(limits, line.name);
  }

  *#readKeys(keys: string[], depthAt: (key: string) => number): Flow<void> {
    const { store, pass } = this;
    for (const [some, limit, turns] of yield* readEach(keys, depthAt, (some, limit) =>
      wait(store.turns(some, limit)),
    )) {
      const resourceOf = ({ place }: Turn) => place;
      yield* this.#readParties(turns, limit, resourceOf, shareOf(this.depth, turns.length));
      const lines = yield* wait(store.inParties(some, limit));
      for (const [key, found] of groupBy(lines, (line) => line.party as string))
        this.#noteLast(
          key,
          found.map((line) => this.add(line, line)),
          limit,
        );
      const waiters = yield* wait(store.waiters(some, limit));
      const locked = yield* pass.lock(waiters.map(({ id }) => id));
      for (const [key, found] of groupBy(waiters, (waiter) => waiter.line as string)) {
        this.#noteLast(key, found, limit);
        for (const job of found.map(({ id }) => locked.get(id))) {
          if (job?.stage !== "concurrency") pass.stuck.add("concurrency", key);
          else
            this.singles.push(Object.assign(new Contender(lineFor(job), undefined), { jobs: [job], cutShort: false }));
        }
      }
    }
  }

  #noteLast(key: string, found: Waiter[], limit: number) {
    if (found.length < limit) return;
    const { priority, orderAt, id } = found.reduce((a, b) => (compareClaimOrder(a, b) > 0 ? a : b));
    this.lastInOrder.push([key, { priority, orderAt, id }]);
  }

  *#readWindow(window: Window): Flow<void> {
    const limit = Math.max(this.depth, window.room() + 1);
    const turns = yield* wait(this.store.turnsFor(window.place, limit, window.demand));
    yield* this.#readParties(turns, limit, () => window, Math.ceil(limit / turns.length) + 1, window.demand.routes);
  }

  *#readParties(
    turns: Turn[],
    limit: number,
    resourceOf: (turn: Turn) => Resource,
    each: number,
    routes?: string[],
  ): Flow<void> {
    if (!turns.length) return;
    for (const [resource, found] of groupBy(turns, resourceOf)) {
      const last = found.reduce((a, b) => (compareTurns(a, b) > 0 ? a : b));
      if (found.length >= limit) this.lastTurns.push([resource, { ...last }]);
    }
    const lines = groupBy(
      yield* wait(
        this.store.inParties(
          turns.map(({ party }) => party),
          each,
          routes,
        ),
      ),
      (line) => line.party,
    );
    for (const turn of turns) {
      const found = lines.get(turn.party) ?? [];
      if (!this.turns.has(turn.party)) this.turns.set(turn.party, { ...turn });
      if (found.length >= each) this.unreadParties.set(turn.party, resourceOf(turn));
      for (const line of found) this.add(line, line);
    }
  }

  /** About how many jobs each line will be given, if those that want a resource share it by their weights. */
  #expected(mayStart: Prospects): Map<Contender, number> {
    const all = [...this.contenders.values()];
    const perTurn = ({ line, window }: Contender) => (window ? Math.ceil(Number(line.weight) / window.lightest) : 1);
    const roomFor = (one: Contender) =>
      Math.min(passSize, ...resourcesOf(one).map((resource) => this.roomAt(resource, one)));
    const hopeful = all.filter((one) => roomFor(one) > 0);
    const round = new Map<Resource, number>();
    for (const one of hopeful)
      for (const resource of resourcesOf(one)) round.set(resource, (round.get(resource) ?? 0) + perTurn(one));
    const expected = new Map<Contender, number>();
    for (const one of hopeful) {
      const rounds = resourcesOf(one).map(
        (resource) => Math.min(passSize, this.roomAt(resource, one)) / (round.get(resource) as number),
      );
      const share = Math.max(
        Math.ceil(Math.min(...rounds)) * perTurn(one),
        shareOf(this.depth / 4, hopeful.length) - 1,
      );
      expected.set(one, Math.min(share, roomFor(one)));
    }
    for (const one of all) if (!mayLineStart(mayStart, one.line)) expected.set(one, shareOf(passSize, all.length));
    return expected;
  }

  *#readJobs(nudged: Set<Contender>): Flow<void> {
    const { store, pass } = this;
    const expected = this.#expected(yield* pass.prospects());
    const wanted = [...this.contenders.values()].filter((one) => expected.has(one) || nudged.has(one));
    // One more than it may be given, to know what comes next. Further rounds look past jobs that others have locked.
    const limitOf = (one: Contender) => Math.max((expected.get(one) ?? 0) + 1, shareOf(this.depth / 2, wanted.length));
    const read = (some: Contender[], limit: number) =>
      wait(
        store.waiters(
          some.map(({ line }) => line.name),
          limit,
        ),
      );
    for (const [some, limit, waiters] of yield* readEach(wanted, limitOf, read)) {
      const byLine = groupBy(waiters, (waiter) => waiter.line);
      for (const one of some) {
        one.waiters = (byLine.get(one.line.name) ?? []).sort(compareClaimOrder);
        one.cutShort = one.waiters.length >= limit;
        const [{ id, orderAt } = one.line] = one.waiters;
        Object.assign(one.line, { id, orderAt });
      }
    }
    const tried = new Map([...expected].map(([one, count]) => [one, (one.waiters as Waiter[]).slice(0, count)]));
    yield* this.#lock(tried);
    // An application's open transaction may hold some waiters, and must not hold up those behind them.
    const short = [...tried].filter(([one, some]) => one.jobs.length < some.length);
    for (const [one] of short) pass.stuck.add("concurrency", one.line.name);
    yield* this.#lock(new Map(short.map(([one, some]) => [one, (one.waiters as Waiter[]).slice(some.length)])));
    for (const [one] of short) one.allHeld = !one.jobs.length;
  }

  *#lock(waiters: Map<Contender, Waiter[]>): Flow<void> {
    const locked = yield* this.pass.lock([...waiters.values()].flat().map(({ id }) => id));
    for (const [one, some] of waiters) {
      for (const job of some.map(({ id }) => locked.get(id)))
        if (job?.stage === "concurrency" && job.line === one.line.name) one.jobs.push(job);
    }
  }
}

export const compareTurns = (a: Turn, b: Turn) => a.priority - b.priority || a.turn - b.turn;
