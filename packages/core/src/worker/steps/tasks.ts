/** What a run must wait for before it can end or be suspended. */
export class Tasks {
  readonly #all = new Set<Promise<void>>();

  constructor(
    private readonly onEnd: () => void,
    private readonly onError: (error: unknown, step?: string) => void,
  ) {}

  get size(): number {
    return this.#all.size;
  }

  /** `step` is the name of the step that its failure is blamed on. */
  add(task: () => Promise<unknown>, step?: string): void {
    const end = () => {
      this.#all.delete(tracked);
      this.onEnd();
    };
    const tracked = task().then(end, (error) => {
      this.onError(error, step);
      end();
    });
    this.#all.add(tracked);
  }

  /** Resolves once those that are under way now have ended. */
  settled(): Promise<unknown> {
    return Promise.all(this.#all);
  }
}
