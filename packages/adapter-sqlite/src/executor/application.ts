/** Values of `pragma synchronous`. */
export const syncLevels = { normal: 1, full: 2 };

/** The application's own connections to the file, as far as the adapter was told of them. */
export interface Application {
  /** Whether it may be in a transaction. */
  readonly writing: boolean;
  /** The lowest `synchronous` among its connections to a file. */
  readonly synchronous: number;
  /** Keeps the change to WAL mode from lowering their `synchronous`. */
  keepDurable(): void;
  /**
   * While this process holds the write lock, a connection that waits for it blocks the very code that would release
   * it. So they are told not to wait, until the function that this gives is called.
   */
  stopWaiting(): () => void;
  close(): void;
}

export const unknownApplication: Application = {
  writing: false,
  synchronous: Infinity,
  keepDurable() {},
  stopWaiting: () => () => {},
  close() {},
};
