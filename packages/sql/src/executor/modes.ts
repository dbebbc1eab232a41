export interface ModeRules {
  /** `itself`: each write commits by itself. `together`: the script is one transaction, at READ COMMITTED. */
  commits: "nothing" | "itself" | "together";
  /** It concerns the workers' leases, which SQLite keeps in a file of their own. */
  leases?: true;
  /** How many milliseconds a server has to answer one statement, given the shortest lease. */
  patience(lease: number): number;
}

const usual = (lease: number) => Math.max(5000, lease);

const table = {
  read: { commits: "nothing", patience: usual },
  /** A read that must keep to its indexes, whatever the planner's statistics say. */
  lookup: { commits: "nothing", patience: usual },
  /** A read that may take long. */
  report: { commits: "nothing", patience: () => 300_000 },
  /** One write. */
  statement: { commits: "itself", patience: usual },
  transaction: { commits: "together", patience: usual },
  /** Its plain reads only find rows to lock, so they may see what is not committed. */
  claim: { commits: "together", patience: usual },
  /** It may have to wait for an application's transaction that holds its key. */
  guarded: { commits: "together", patience: usual },
  /** A `guarded` write that gives up at once, with a `ConflictError`, if its key is held. */
  impatient: { commits: "together", patience: usual },
  /** It need not be flushed to disk: if it is lost, so is the deletion of its nudges. */
  admission: { commits: "together", patience: usual },
  leases: { commits: "itself", leases: true, patience: usual },
  /** Renews or ends a lease. It has a connection to itself, so that nothing waits ahead of it. */
  heartbeat: { commits: "itself", leases: true, patience: (lease) => Math.max(3000, lease / 4) },
  migration: { commits: "together", patience: () => Infinity },
} satisfies Record<string, ModeRules>;

/** What a script needs of the connection that it runs on. */
export type Mode = keyof typeof table;

export const modes: Record<Mode, ModeRules> = table;
