import type { Change, Job } from "../../../backend/job.js";
import type { Line, Turn } from "../../../backend/lines.js";
import { Heap } from "../../../support/heap.js";
import { partyOf } from "../../lines.js";
import { compareClaimOrder, moved } from "../../stages.js";
import { type Prospects, passSize } from "../pass.js";
import type { Slots } from "../slots.js";
import { Contender, insists, mostBounces, type Waiter } from "./contender.js";
import { Reservations } from "./reservations.js";
import { compareTurns, mayLineStart, placeOf, type Resource, resourcesOf, type Survey } from "./survey.js";
import { Window } from "./windows.js";

/** The credit that one turn gives. A job of the lightest tenant costs all of it. */
const wholeTurn = 1_000_000_000;

/** The lines of one tenant that wait at one place. */
export class Party {
  readonly lines = new Heap<Contender>(compareClaimOrder);
  served = false;

  constructor(
    readonly turn: Turn,
    /** Its turn was read from the store. */
    readonly known: boolean,
  ) {}
}

/** The point in an order beyond which a resource's waiters were not read. */
type Horizon<Position> = Position & { beyond: Resource };

/** Lines with a fairness key take turns. The others, and any that insists, wait in claim order under the key itself. */
export function partyNameOf(line: Line): string | null {
  const { place, fairness, priority } = line.details;
  return place !== null && fairness && !insists(line) ? partyOf(place, line.queue, priority, fairness.tenant) : place;
}

/**
 * Decides, with no read or write, which of a survey's jobs are admitted and where each line waits next.
 *
 * A line waits at one resource that it lacks, and holds nothing meanwhile. When that has room, its first job is
 * admitted if all its other resources have too. If not, the line moves to one that has none.
 */
export class Round {
  readonly changes: Change[] = [];
  readonly admitted = new Map<Window, Change[]>();
  readonly parties = new Map<string, Party>();
  /** Resources that may have more to give than this round could decide. */
  readonly open = new Set<Resource>();
  readonly #reservations: Reservations;
  /** Resources whose next waiter is not known, so that none may be let past it. */
  readonly #unknown = new Set<Resource>();
  /** For each window that is `open`, the most urgent priority that may be waiting there. */
  readonly #mostUrgent = new Map<Window, number>();
  /** Keys at which a waiter did not fit. It is not overtaken by one that would. */
  readonly #closed = new Set<Resource>();
  readonly #inOrder = new Heap<Contender | Horizon<Waiter>>(
    (a, b) => compareClaimOrder(a, b) || Number("beyond" in a) - Number("beyond" in b),
  );
  readonly #byTurn = new Heap<Party | Horizon<{ turn: Turn }>>(
    (a, b) => compareTurns(a.turn, b.turn) || Number("beyond" in a) - Number("beyond" in b),
  );

  constructor(
    private readonly survey: Survey,
    private readonly mayStart: Prospects,
    private readonly clock: { lastTurn: number },
    /** No deeper round follows, so jobs that others have locked are given up on. */
    private readonly isLast: boolean,
  ) {
    this.#reservations = new Reservations(survey, (key) => this.open.add(key));
  }

  run(): void {
    this.#lineUp();
    for (;;) {
      const [party, next] = [this.#byTurn.first, this.#inOrder.first];
      if (party && !(next && this.#yields(party, next))) this.#serve(this.#byTurn.pop() as Party);
      else if (next) this.#take(this.#inOrder.pop() as Contender);
      else break;
    }
    // A full window has no more to give, however many tenants wait beyond those that were read.
    for (const [window, priority] of this.#mostUrgent) if (window.room(priority) <= 0) this.open.delete(window);
  }

  #lineUp() {
    const { contenders, singles, turns, lastTurns, lastInOrder } = this.survey;
    for (const turn of turns.values()) this.#addParty(turn, true);
    for (const [beyond, turn] of lastTurns) this.#byTurn.push({ beyond, turn });
    for (const [beyond, last] of lastInOrder) this.#inOrder.push({ ...last, beyond });
    for (const one of [...contenders.values(), ...singles].sort(compareClaimOrder)) {
      if (one.waiters?.length === 0) {
        this.#reservations.release(one);
        continue;
      }
      const { details } = one.line;
      const arrives = details.place === null;
      details.place ??= placeOf(resourcesOf(one).at(-1) as Resource);
      const party = partyNameOf(one.line) as string;
      if (party === details.place) this.#inOrder.push(one);
      // A party that was not read is too far back for this round.
      else (arrives ? this.#partyFor(one.line) : this.parties.get(party))?.lines.push(one);
    }
  }

  #addParty(turn: Turn, known: boolean): Party {
    const party = new Party(turn, known);
    this.parties.set(turn.party, party);
    if (known) this.#byTurn.push(party);
    return party;
  }

  /** A tenant that is new at a place goes to the back of the round. One that comes `from` another keeps its position. */
  #partyFor(line: Line, from?: Party): Party {
    const name = partyNameOf(line) as string;
    const known = this.parties.get(name);
    if (known) return known;
    const { turn = ++this.clock.lastTurn, credit = wholeTurn } = from?.turn ?? {};
    const party = this.#addParty(
      { party: name, place: line.details.place as string, priority: line.details.priority, turn, credit },
      false,
    );
    if (!from) this.#byTurn.push(party);
    return party;
  }

  /** Between the tenant whose turn it is and the first job that takes no turns, the older goes first. */
  #yields(party: Party | Horizon<{ turn: Turn }>, next: Waiter): boolean {
    const rival = party instanceof Party ? party.lines.first : undefined;
    if (!rival) return next.priority < party.turn.priority;
    return compareClaimOrder(next, rival) < 0 && (next.priority < rival.priority || !this.#lackOf(rival));
  }

  #take(entry: Contender | Horizon<Waiter>) {
    if (!(entry instanceof Contender)) return this.#giveUp([entry.beyond], entry.priority);
    const insisted = insists(entry.line);
    if (!this.#attempt(entry)) return;
    if (!insisted) return this.#inOrder.push(entry);
    // Its next job has no such right, and the slots that were kept for it are free again.
    for (const resource of resourcesOf(entry)) this.#reopen(resource, entry.line.details.priority);
  }

  #serve(party: Party | Horizon<{ turn: Turn }>) {
    if (!(party instanceof Party)) return this.#giveUp([party.beyond], party.turn.priority);
    const one = party.lines.pop();
    if (!one) {
      const unread = this.survey.unreadParties.get(party.turn.party);
      return this.#giveUp(unread ? [unread] : [], party.turn.priority);
    }
    if (this.#joinsWindow(one)) this.#charge(party, one);
    else if (this.#attempt(one, party)) {
      party.lines.push(one);
      this.#charge(party, one);
    }
    this.#byTurn.push(party);
  }

  #charge(party: Party, { line, window }: Contender) {
    const cost = Math.round((wholeTurn * (window as Window).lightest) / Number(line.weight));
    const { turn } = party;
    party.served = true;
    turn.credit -= cost;
    if (turn.credit >= cost) return;
    turn.credit = Math.max(0, turn.credit) + wholeTurn;
    turn.turn = ++this.clock.lastTurn;
  }

  /** A tenant that is already waiting for its turn in the queue must not gain others through its keys. */
  #joinsWindow(one: Contender): boolean {
    const { line } = one;
    const { place } = one.window as Window;
    if (line.details.place === place || line.details.bounces >= mostBounces) return false;
    const party = this.parties.get(partyNameOf({ ...line, details: { ...line.details, place } }) as string);
    if (!party?.known || !party.lines.first || !one.job || this.#lackOf(one)) return false;
    Object.assign(line.details, { place, bounces: line.details.bounces + 1 });
    party.lines.push(one);
    return true;
  }

  /** A resource that has no room for the line's next job: the one at which it waits, if that is one. */
  #lackOf(one: Contender): Resource | undefined {
    const lacking = resourcesOf(one).filter(
      (resource) => this.survey.roomAt(resource, one) <= 0 || (this.#closed.has(resource) && !insists(one.line)),
    );
    return lacking.find((resource) => placeOf(resource) === one.line.details.place) ?? lacking[0];
  }

  /** Says whether the line's next job has left it. If not, the line is done with for this round. */
  #attempt(one: Contender, party?: Party): boolean {
    const { job, line } = one;
    if (!job && !one.cutShort && !one.head) return false;
    if (!mayLineStart(this.mayStart, line)) {
      this.#reservations.release(one);
      line.details.bounces = 0;
      for (; one.job; one.gone++) this.changes.push({ before: one.job, after: moved(one.job, "paused") });
      return false;
    }
    // Steps of one line may differ in the definition of their pipeline that they need.
    if (job?.pipelineId && !this.mayStart(job)) {
      this.changes.push({ before: job, after: moved(job, "paused") });
      one.gone++;
      return true;
    }
    const lack = this.#lackOf(one);
    const resources = resourcesOf(one);
    if (lack) this.#park(one, lack, party);
    else if (resources.some((resource) => this.#unknown.has(resource)) || this.changes.length >= 2 * passSize) {
      for (const resource of resources) this.#reopen(resource, line.details.priority);
    } else if (job) return this.#admit(one, job);
    else if (!one.allHeld || (one.cutShort && !this.isLast)) this.#giveUp(resources, line.details.priority);
    else this.#reservations.release(one);
    return false;
  }

  #admit(one: Contender, job: Job): true {
    const { line, window } = one;
    const change = { before: job, after: moved(job, "ready") };
    this.changes.push(change);
    this.#reservations.release(one);
    for (const { key } of one.keys) (this.survey.slots.get(key) as Slots).admitted++;
    if (window) {
      window.add(job.priority);
      this.admitted.get(window)?.push(change) ?? this.admitted.set(window, [change]);
    }
    one.gone++;
    Object.assign(line.details, { bounces: 0, holding: true });
    return true;
  }

  #park(one: Contender, lack: Resource, from: Party | undefined) {
    const { line } = one;
    const { details } = line;
    if (!(lack instanceof Window)) this.#closed.add(lack);
    const place = placeOf(lack);
    // Slots are not kept for a job that could not use them.
    const isStopped = ({ key }: { key: string }) => this.survey.slots.get(key)?.override === 0;
    if (one.keys.some(isStopped)) details.bounces = 0;
    else if (place !== details.place) details.bounces++;
    details.place = place;
    this.#reservations.review(one);
    if (from && !insists(line)) this.#partyFor(line, from);
  }

  /** Makes sure that a line which waits in a party has a turn there. */
  giveTurn(line: Line): void {
    this.#partyFor(line);
  }

  #giveUp(resources: Resource[], priority: number) {
    for (const resource of resources) {
      this.#unknown.add(resource);
      if (!this.#closed.has(resource)) this.#reopen(resource, priority);
    }
  }

  #reopen(resource: Resource, priority: number) {
    this.open.add(resource);
    if (resource instanceof Window)
      this.#mostUrgent.set(resource, Math.min(priority, this.#mostUrgent.get(resource) ?? priority));
  }
}
