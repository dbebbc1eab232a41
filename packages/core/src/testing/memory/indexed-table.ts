/** Records by name, which can also be found by the value of one field. */
export class IndexedTable<T> {
  readonly #records = new Map<string, T>();
  readonly #groups = new Map<unknown, Set<T>>();

  constructor(private readonly field: keyof T) {}

  get size(): number {
    return this.#records.size;
  }

  get(name: string): T | undefined {
    return this.#records.get(name);
  }

  values(): Iterable<T> {
    return this.#records.values();
  }

  with(value: string): T[] {
    return [...(this.#groups.get(value) ?? [])];
  }

  put(name: string, record: T): void {
    this.remove(name);
    this.#records.set(name, record);
    this.#groups.set(record[this.field], (this.#groups.get(record[this.field]) ?? new Set<T>()).add(record));
  }

  remove(name: string): void {
    const record = this.#records.get(name);
    if (!record) return;
    const group = this.#groups.get(record[this.field]);
    this.#records.delete(name);
    if (group?.delete(record) && !group.size) this.#groups.delete(record[this.field]);
  }
}
