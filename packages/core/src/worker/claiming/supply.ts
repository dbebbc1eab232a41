/**
 * - `unknown`: there may be jobs, so a claim is worth making.
 * - `plenty`: the last claim got all that it asked for.
 * - `dry`: the last claim came back short, so only a hint or a poll is worth another.
 * - `stopped`: the worker claims no more.
 */
export type SupplyState = "unknown" | "plenty" | "dry" | "stopped";

type SupplyEvent = "look" | "full claim" | "short claim" | "outdated short claim" | "stop";

const afterClaim = { "full claim": "plenty", "short claim": "dry", "outdated short claim": "unknown" } as const;

/** An event that is not listed leaves the state as it is. */
const transitions: Record<SupplyState, Partial<Record<SupplyEvent, SupplyState>>> = {
  unknown: { ...afterClaim, stop: "stopped" },
  plenty: { ...afterClaim, stop: "stopped" },
  dry: { ...afterClaim, look: "unknown", stop: "stopped" },
  stopped: {},
};

/** What a fetcher knows of the jobs that wait for it in the database. */
export class Supply {
  state: SupplyState = "unknown";
  /** Counts the signs that jobs may have appeared. */
  #news = 0;

  hinted(): void {
    this.#news++;
    this.#on("look");
  }

  polled(): void {
    this.#on("look");
  }

  /** Call it as a claim goes out. Gives the function to call when that claim is back. */
  claiming(): (full: boolean) => void {
    const news = this.#news;
    return (full) => {
      // A hint that came meanwhile may be about a job that this claim could not see. So may a full claim that
      // overlapped it: one over several queues locks more jobs than it takes.
      if (full) this.#news++;
      this.#on(full ? "full claim" : news === this.#news ? "short claim" : "outdated short claim");
    };
  }

  stop(): void {
    this.#on("stop");
  }

  #on(event: SupplyEvent) {
    this.state = transitions[this.state][event] ?? this.state;
  }
}
