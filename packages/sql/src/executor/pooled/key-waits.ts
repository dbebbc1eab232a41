import { setTimeout as sleep } from "node:timers/promises";
import { Semaphore } from "../semaphore.js";

/** In milliseconds: how long a wait counts as short, the longest pause between tries, and a line's rest after a failure. */
const [shortWait, longestPause, rest] = [3000, 500, 10];

/**
 * Gives turns to writes whose key an application's transaction may hold, so that those that find it held delay no others.
 * One write at a time is patient, and waits in the server. The rest give their connection back at once and try again.
 */
export class KeyWaits {
  readonly #connections: Semaphore;
  /** Those that try again go one by one. The few that have just begun to wait do not queue behind the many. */
  readonly #shortWaits = new Semaphore(1, this.#newestByTurns());
  readonly #longWaits = new Semaphore(1);
  #mayBePatient: boolean;
  #lastHeld = -Infinity;

  constructor(
    connections: number,
    private readonly wasHeld: (error: unknown) => boolean,
  ) {
    this.#connections = new Semaphore(connections, this.#newestByTurns());
    this.#mayBePatient = connections > 1;
  }

  /** Gives a function that makes one try of the write, in its turn. */
  inTurn<T>(write: (patient: boolean) => Promise<T>): () => Promise<T> {
    let waitingSince: number | undefined;
    const attempt = (patient: boolean) =>
      this.#connections.with(() =>
        write(patient).catch((error) => {
          if (this.wasHeld(error)) {
            this.#lastHeld = performance.now();
            waitingSince ??= this.#lastHeld;
          }
          throw error;
        }),
      );
    return async () => {
      if (this.#mayBePatient) {
        this.#mayBePatient = false;
        return attempt(true).finally(() => {
          this.#mayBePatient = true;
        });
      }
      if (waitingSince === undefined) return attempt(false);
      const waited = performance.now() - waitingSince;
      await sleep(Math.min(waited / 4, longestPause));
      return (waited < shortWait ? this.#shortWaits : this.#longWaits).with(() =>
        attempt(false).catch(async (error) => {
          await sleep(rest);
          throw error;
        }),
      );
    };
  }

  /** While keys are being found held, a line may be long with writes that will fail, so every other turn is a newcomer's. */
  #newestByTurns(): () => boolean {
    let turn = 0;
    return () => performance.now() - this.#lastHeld < 1000 && turn++ % 2 === 0;
  }
}
