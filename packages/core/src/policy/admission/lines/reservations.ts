// A line that insists has room kept at all its keys or at none, and a key keeps room for one line only. The oldest job
// takes precedence, so each in turn gets all its keys, and no two wait for each other.
import type { Reservation } from "../../../backend/lines.js";
import { compareIds } from "../../stages.js";
import type { Slots } from "../slots.js";
import { type Contender, insists, reservationsOf } from "./contender.js";
import type { Survey } from "./survey.js";

const isOlder = (a: Contender, b: Contender) => (a.orderAt - b.orderAt || compareIds(a.id, b.id)) < 0;

export class Reservations {
  constructor(
    private readonly survey: Survey,
    private readonly onFreed: (key: string) => void,
  ) {}

  /** For a line that has to wait. */
  review(one: Contender): void {
    const wanted = this.#wantedBy(one);
    const rivals = wanted
      .flatMap(({ key }) => [...this.#slotsOf(key).reserved.keys()])
      .map((name) => this.survey.contenders.get(name) as Contender)
      .filter((rival) => rival !== one);
    if (rivals.some((rival) => isOlder(rival, one))) {
      this.release(one);
      return;
    }
    for (const rival of rivals) this.release(rival);
    this.#set(one, wanted);
  }

  release(one: Contender): void {
    this.#set(one, []);
  }

  #wantedBy({ line, keys }: Contender): Reservation[] {
    if (!insists(line)) return [];
    const spent = keys.filter((limits) => this.#slotsOf(limits.key).startsLeft(limits) <= 0);
    if (!spent.length) {
      return keys
        .filter(
          ({ key, performLimit, performThrottle }) => this.#slotsOf(key).override ?? performLimit ?? performThrottle,
        )
        .map(({ key }) => ({ key }));
    }
    // It cannot start soon. Yet two busy throttles may never have a start left at once, so the slower one keeps a start.
    const longestWait = Math.max(...spent.map(({ performThrottle }) => Number(performThrottle?.per)));
    return keys
      .filter((limits) => !spent.includes(limits) && Number(limits.performThrottle?.per) >= longestWait)
      .map(({ key }) => ({ key, startOnly: true }));
  }

  #set({ line }: Contender, reservations: Reservation[]) {
    for (const { key, startOnly } of reservationsOf(line)) {
      this.survey.slots.get(key)?.reserved.delete(line.name);
      if (!reservations.some((kept) => kept.key === key && (startOnly || !kept.startOnly))) this.onFreed(key);
    }
    for (const reservation of reservations) this.#slotsOf(reservation.key).reserved.set(line.name, reservation);
    line.details.reserved = reservations;
  }

  #slotsOf(key: string): Slots {
    return this.survey.slots.get(key) as Slots;
  }
}
