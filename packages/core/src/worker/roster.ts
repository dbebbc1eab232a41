export interface Member {
  /** Its index in the one roster that it can be in, or -1. */
  seat: number;
}

/**
 * A set, in no order, for members that come and go by the thousand. V8 links each of a `Set`'s outgrown tables to
 * the next, which would keep every job that had passed through alive until a full collection.
 */
export class Roster<T extends Member> {
  readonly #members: T[] = [];

  get size(): number {
    return this.#members.length;
  }

  has(member: T): boolean {
    return member.seat >= 0;
  }

  add(member: T): void {
    member.seat = this.#members.push(member) - 1;
  }

  delete(member: T): void {
    if (member.seat < 0) return;
    const last = this.#members.pop() as T;
    if (last !== member) this.#members[member.seat] = last;
    last.seat = member.seat;
    member.seat = -1;
  }

  /** Over a copy, so that members may leave meanwhile. */
  [Symbol.iterator](): Iterator<T> {
    return this.#members.slice().values();
  }
}
