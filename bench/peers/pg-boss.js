import { PgBoss } from "pg-boss";

export async function open({ url, keyed, role, tuning: { keyMode, notify, ...workOptions }, onError = console.error }) {
  const fifo = keyed && keyMode === "fifo";
  const boss = new PgBoss({
    connectionString: url,
    useListenNotify: notify && role === "worker",
    supervise: role === "worker",
    schedule: false,
    openTelemetry: { enabled: false },
  });
  boss.on("error", onError);
  await boss.start();
  if (role === "producer") await boss.createQueue("jobs", { notify, policy: fifo ? "key_strict_fifo" : "standard" });

  function keyOptions({ id, key, tenant }) {
    // A key_strict_fifo queue demands a key, so a plain job gets one of its own.
    if (fifo) return { singletonKey: key ?? `plain${id}` };
    return (key ?? tenant) ? { group: { id: key ?? tenant } } : {};
  }
  return {
    enqueue: (job) => boss.send("jobs", job, keyOptions(job)),
    enqueueBulk: (jobs) =>
      boss.insert(
        "jobs",
        jobs.map((job) => ({ data: job, ...keyOptions(job) })),
      ),
    work: (handler) =>
      boss.work(
        "jobs",
        { ...workOptions, ...(keyed && !fifo && { groupConcurrency: keyed === "tenant" ? 10 : 1 }) },
        async (jobs) => {
          await Promise.all(jobs.map((job) => handler(job.data)));
        },
      ),
    async unfinished() {
      const sql = "SELECT count(*)::int AS n FROM pgboss.job WHERE name = 'jobs' AND state <> 'completed'";
      return (await boss.getDb().executeSql(sql)).rows[0].n;
    },
    close: () => boss.stop(),
  };
}
