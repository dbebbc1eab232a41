import { memory } from "@strandwork/core/testing";

const leftOut = ["name", "store", "subscribe", "createSync"];

/** Has none of the contract's optional parts, and is a class whose members need their `this`. */
class Minimal {
  #backend = memory();
  name = "minimal";

  static {
    for (const [verb, member] of Object.entries(memory())) {
      if (!member || leftOut.includes(verb)) continue;
      function value(...args) {
        return this.#backend[verb](...args);
      }
      function get() {
        return this.#backend[verb];
      }
      Object.defineProperty(Minimal.prototype, verb, typeof member === "function" ? { value } : { get });
    }
  }
}

export const backend = () => new Minimal();
