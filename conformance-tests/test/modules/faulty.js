import { memory } from "@strandwork/core/testing";

export const backend = () => ({
  ...memory(),
  name: "faulty",
  setProgress: async () => true,
  claimsOf: () => new Promise(() => setImmediate(() => Promise.reject(new Error("Nobody catches \x1b[2Jthis")))),
});
