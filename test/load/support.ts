import { memory } from "@strandwork/core/testing";
import { migrated, storeFor } from "../adapters/support.js";
import { databases } from "../support/databases.js";

export const everyStore = [{ name: "memory" }, ...databases];

export const range = (length) => Array.from({ length }, (_, i) => i);

export async function clientFor(database) {
  return migrated(database.name === "memory" ? memory() : (await storeFor(database)).backend());
}

export const claim = (client, request) =>
  client.backend.getAndLockNextAvailable({
    owner: "owner",
    queues: ["default"],
    names: ["note"],
    limit: 100,
    ...request,
  });
