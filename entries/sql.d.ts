export { mysqlDialect } from "@strandwork/adapter-mysql/dialect";
export { postgresDialect } from "@strandwork/adapter-postgres/dialect";
export { sqliteDialect } from "@strandwork/adapter-sqlite/dialect";
export * from "@strandwork/sql/public";
