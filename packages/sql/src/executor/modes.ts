import type { Purpose } from "@strandwork/core/internal";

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
  lookup: { commits: "nothing", patience: usual },
  report: { commits: "nothing", patience: () => 300_000 },
  statement: { commits: "itself", patience: usual },
  transaction: { commits: "together", patience: usual },
  /** Its plain reads only find rows to lock, so they may see what is not committed. */
  claim: { commits: "together", patience: usual },
  guarded: { commits: "together", patience: usual },
  impatient: { commits: "together", patience: usual },
  /** It need not be flushed to disk: if it is lost, so is the deletion of its nudges. */
  admission: { commits: "together", patience: usual },
  leases: { commits: "itself", leases: true, patience: usual },
  /** Renews or ends a lease. It has a connection to itself, so that nothing waits ahead of it. */
  heartbeat: { commits: "itself", leases: true, patience: (lease) => Math.max(3000, lease / 4) },
  migration: { commits: "together", patience: () => Infinity },
} satisfies Record<Purpose | "claim" | "migration", ModeRules>;

/** What a script needs of the connection that it runs on. */
export type Mode = keyof typeof table;

export const modes: Record<Mode, ModeRules> = table;
