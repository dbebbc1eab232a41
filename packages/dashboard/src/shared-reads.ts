import { freshFor } from "./fresh-for.js";

const longestFresh = 30_000;
/** An answer is kept this many times as long as it took, so a slow query is repeated less often. */
const restRatio = 20;
/** Leaves most of a pool that it may share with workers. */
const mostAtOnce = 3;

/** Gives every open tab the same answer to the same question, so that tabs do not multiply the database's load. */
export class SharedReads {
  #answers = new Map<string, Promise<unknown>>();
  readonly #waiting: (() => void)[] = [];
  #running = 0;

  get<T>(question: unknown[], ask: () => Promise<T>): Promise<T> {
    const key = JSON.stringify(question);
    const answers = this.#answers;
    if (!answers.has(key))
      answers.set(
        key,
        this.#ask(ask, () => answers.delete(key)),
      );
    return answers.get(key) as Promise<T>;
  }

  /** Reads under way may have begun before the change, so they are forgotten as well. */
  forget(): void {
    this.#answers = new Map();
  }

  async #ask<T>(ask: () => Promise<T>, expire: () => void): Promise<T> {
    if (this.#running < mostAtOnce) this.#running++;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    const began = performance.now();
    let keep = freshFor;
    try {
      const answer = await ask();
      keep = Math.min(longestFresh, Math.max(freshFor, (performance.now() - began) * restRatio));
      return answer;
    } finally {
      setTimeout(expire, keep).unref();
      const next = this.#waiting.shift();
      if (next) next();
      else this.#running--;
    }
  }
}
