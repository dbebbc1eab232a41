export { mysqlDialect } from "#adapter-mysql/dialect";
export { postgresDialect } from "#adapter-postgres/dialect";
export { sqliteDialect } from "#adapter-sqlite/dialect";
export * from "#sql/public";
