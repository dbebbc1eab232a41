import { memory } from "@strandwork/core/testing";

const optional = ["subscribe", "createSingleton", "createSync", "createAndLock", "locks", "schedules", "pipelines"];

/** Has none of the contract's optional parts, and is a class whose methods need their `this`. */
class Minimal {
  #store = memory();
  name = "minimal";

  static {
    for (const [verb, member] of Object.entries(memory())) {
      if (typeof member !== "function" || optional.includes(verb)) continue;
      Minimal.prototype[verb] = function (...args) {
        return this.#store[verb](...args);
      };
    }
  }
}

export const backend = () => new Minimal();
