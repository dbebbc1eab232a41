export interface Indexed {
  /** Its index in the one set that it can be in, or -1. */
  index: number;
}

/**
 * A set, in no order, for members that come and go by the thousand. V8 links each of a `Set`'s outgrown tables to
 * the next, which would keep every job that had passed through alive until a full collection.
 */
export class IndexedSet<T extends Indexed> {
  readonly #members: T[] = [];

  get size(): number {
    return this.#members.length;
  }

  has(member: T): boolean {
    return member.index >= 0;
  }

  add(member: T): void {
    member.index = this.#members.push(member) - 1;
  }

  delete(member: T): void {
    if (member.index < 0) return;
    const last = this.#members.pop() as T;
    if (last !== member) this.#members[member.index] = last;
    last.index = member.index;
    member.index = -1;
  }

  /** Over a copy, so that members may leave meanwhile. */
  [Symbol.iterator](): Iterator<T> {
    return this.#members.slice().values();
  }
}
