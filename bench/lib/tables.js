const mysql = {
  prefix: "strandwork_",
  freeze: (table) => `ALTER TABLE ${table} STATS_AUTO_RECALC = 0`,
  refresh: "ANALYZE TABLE strandwork_jobs_v3, strandwork_finished_jobs_v3, strandwork_nudges_v3",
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
      for (const table of freeze ? ["jobs", "finished_jobs"] : []) await store.query(freeze(`${prefix}${table}_v3`));
    },
    refresh: () => store.query(refresh),
    makeSchedulesDue: () => store.query(`UPDATE ${prefix}schedules_v3 SET next_at = next_at - 3600000`),
    /** Gives each copy of a suspended job a journal of its own, with a copy of that job's step and of its wait. */
    async copyJournal(id) {
      const concat = (...parts) => (database.startsWith("m") ? `concat(${parts})` : parts.join(" || "));
      const copies = (table) =>
        `FROM ${prefix}jobs_v3 j CROSS JOIN (SELECT * FROM ${prefix}${table}_v3 LIMIT 1) t WHERE j.id > ${id}`;
      const name = concat("''", "j.id");
      await store.query(`INSERT INTO ${prefix}steps_v3 (name, slot, started_at, details, body)
        SELECT ${name}, t.slot, t.started_at, t.details, t.body ${copies("steps")}`);
      await store.query(`INSERT INTO ${prefix}waits_v3 (name, journal, awaits, job_id, since, run, answered)
        SELECT ${concat("t.name", "j.id")}, ${name}, ${concat("t.awaits", "j.id")}, j.id, t.since, 0, 0 ${copies("waits")}`);
      if (flush) await store.query(flush);
    },
    /** Adds copies of one job's row. */
    async copy(name, id, count) {
      const table = `${prefix}${name}_v3`;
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
