import type { Driver } from "./driver.js";

/** The same driver without its pool, which may have ended: each connection is closed as soon as it is given back. */
export const driverApart = (driver: Driver): Driver => ({
  name: driver.name,
  database: driver.database,
  embedded: driver.embedded,
  size: 1,
  acquire: (request) => driver.acquire({ ...request, dedicated: !driver.embedded }),
  query: driver.query.bind(driver),
  release: driver.release.bind(driver),
  adopt: driver.adopt.bind(driver),
  errorCode: driver.errorCode.bind(driver),
  inTransaction: driver.inTransaction?.bind(driver),
});
