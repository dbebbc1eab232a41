import { memory } from "@strandwork/core/testing";

export const backend = () => ({ ...memory(), claimsOf: undefined, prune: undefined });
