// For Strandwork's own adapters, which are released together with it. This is no public API.
export { sqlBackend } from "./backend.js";
export { type Batch, type Cell, type Column, onConflict } from "./batch.js";
export { ClaimRow } from "./claim-row.js";
export type * from "./dialect.js";
export * from "./driver/callers.js";
export type * from "./driver/driver.js";
export type { Engine, Purpose, Trouble } from "./driver/engine.js";
export { answered, type Link, type LinkSource } from "./driver/link.js";
export { Semaphore } from "./driver/semaphore.js";
export { ServerDriver } from "./driver/server-driver.js";
export { settingsOf, settingsText, stageCodes } from "./job-rows.js";
export { schemaError } from "./migrations.js";
export * from "./options.js";
export { type ColumnType, type TableName, tableNames } from "./schema.js";
export { type Connection, type Result, type Row, type Script, Session } from "./session.js";
export * from "./sql.js";
export { sqlSubject, temporaryName } from "./subject.js";
