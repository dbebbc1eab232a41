import { memory } from "@strandwork/core/testing";

export function memorySubject() {
  // Not `Date.now`, which a case may fake to skew the client's clock.
  const realTime = () => Math.floor(performance.timeOrigin + performance.now());
  let offset = 0;
  const open = () => memory({ now: () => realTime() + offset });
  let backend = open();
  return {
    connect: () => backend,
    async clear() {
      offset = 0;
      backend = open();
    },
    async advance(ms) {
      offset += ms;
    },
  };
}
