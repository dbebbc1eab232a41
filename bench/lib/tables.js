const mysql = {
  prefix: "strandwork_",
  freeze: (table) => `ALTER TABLE ${table} STATS_AUTO_RECALC = 0`,
  refresh: "ANALYZE TABLE strandwork_jobs, strandwork_finished_jobs, strandwork_nudges",
};
const dialects = {
  postgres: {
    prefix: "strandwork.",
    freeze: (table) => `ALTER TABLE ${table} SET (autovacuum_enabled = false)`,
    refresh: "VACUUM ANALYZE",
    // Or the load would still be on its way to the disk during the drains.
    flush: "CHECKPOINT",
  },
  mysql,
  mariadb: mysql,
  sqlite: { prefix: "strandwork_", refresh: "ANALYZE", flush: "PRAGMA wal_checkpoint(TRUNCATE)" },
};

const chunk = 100_000;
const digit = Array.from({ length: 10 }, (_, n) => `SELECT ${n} AS n`).join(" UNION ALL ");
const places = [1, 10, 100, 1000, 10_000];
const number = places.map((place) => `${place} * d${place}.n`).join(" + ");
const digits = places.map((place) => `CROSS JOIN (${digit}) d${place}`).join(" ");

/** What the benchmark does to Strandwork's tables behind its back, to set a measurement up quickly. */
export function tablesOf(database, store) {
  const { prefix, freeze, refresh, flush } = dialects[database];
  return {
    async stopAutomaticStatistics() {
      for (const table of freeze ? ["jobs", "finished_jobs"] : []) await store.query(freeze(prefix + table));
    },
    refresh: () => store.query(refresh),
    makeSchedulesDue: () => store.query(`UPDATE ${prefix}schedules SET next_at = next_at - 3600000`),
    /** Adds copies of one job's row. */
    async copy(name, id, count) {
      const table = prefix + name;
      const [row] = await store.query(`SELECT * FROM ${table} WHERE id = ${id}`);
      const columns = Object.keys(row).filter((column) => column !== "id" && row[column] !== null);
      for (let done = 0; done < count; done += chunk) {
        // Only live jobs are given their ids by the database.
        const ids = name === "jobs" ? [] : [["id", `${10 ** 9 + done} + ${number}`]];
        const cells = [...ids, ...columns.map((column) => [column, `t.${column}`])];
        await store.query(`INSERT INTO ${table} (${cells.map(([column]) => column)})
          SELECT ${cells.map(([, value]) => value)} FROM (SELECT * FROM ${table} WHERE id = ${id} LIMIT 1) t ${digits}
          WHERE ${number} < ${count - done} ORDER BY ${number}`);
      }
      if (flush) await store.query(flush);
    },
  };
}
