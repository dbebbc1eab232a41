export interface LockRecord {
  name: string;
  owner: string;
  token: number;
  acquiredAt: number;
  expiresAt: number;
}

/** Named locks. One that has expired is treated everywhere as if it were gone, and `prune` deletes it. */
export interface LockStore {
  /** Gives a token higher than any earlier one for that name, or `null` if the lock is held. */
  acquire(name: string, owner: string, ttl: number): Promise<number | null>;
  renew(name: string, token: number, ttl: number): Promise<boolean>;
  /** With a `null` token, releases it whoever holds it. */
  release(name: string, token: number | null): Promise<boolean>;
  /** In name order. */
  list(name?: string): Promise<LockRecord[]>;
}
