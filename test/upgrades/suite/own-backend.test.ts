// The release's in-memory backend stands for one that a user wrote. Its policy comes from today's `strandwork/backend`.
import { join } from "node:path";
import { releasedPrograms } from "../release/unpack.js";
import { defineConformanceSuite } from "./released-suite.js";

const { memory } = await import(join(releasedPrograms, "own-backend/backend.ts"));

function subject() {
  let offset = 0;
  let reading: number | undefined;

  // That backend reads the clock twice for one answer, so the clock must not tick in between.
  function now() {
    if (reading === undefined) {
      // Not `Date.now`, which a case may fake to skew the client's clock.
      reading = Math.floor(performance.timeOrigin + performance.now());
      queueMicrotask(() => {
        reading = undefined;
      });
    }
    return reading + offset;
  }

  let backend = memory({ now });
  return {
    connect: () => backend,
    async clear() {
      offset = 0;
      backend = memory({ now });
    },
    async advance(ms) {
      offset += ms;
    },
  };
}

defineConformanceSuite({ name: "the release's suite on a backend written for the release", subject });
