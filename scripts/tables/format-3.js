// The queue's tables, for knex's schema builder. After a change, run `npm run tables`.
// Column types such as `identity` and `key` are Strandwork's own: see dialects.js.

/** Widest first, so that PostgreSQL pads nothing. */
function jobColumns(table) {
  for (const name of ["created_at", "run_at"]) table.long(name).notNullable();
  table.long("salt").notNullable().defaultTo(0);
  for (const name of ["token", "started_at", "expires_at", "wake_at"]) table.long(name);
  for (const name of ["place", "pipeline_id"]) table.ref(name);
  for (const name of ["priority", "attempts", "crashes", "interruptions", "hasty_snoozes"])
    table.int32(name).notNullable().defaultTo(0);
  table.int32("step");
  table.small("stage").notNullable();
  for (const name of ["behind", "careful", "cancelling", "retried"]) table.small(name).notNullable().defaultTo(0);
  for (const name of ["queue", "name", "tag"]) table.key(name).notNullable();
  for (const name of ["route", "owner", "strand", "singleton", "concurrency_key"]) table.key(name);
  for (const name of ["settings", "errors", "progress"]) table.document(name);
  table.document("payload").notNullable();
}

/** These are emptied as fast as they fill. PostgreSQL vacuums them by a count of rows, since a share would come too late. */
export const churning = ["jobs", "nudges", "marks", "singletons", "workers", "locks"];

export const tables = {
  migrations(table) {
    table.int32("id").notNullable();
    table.primary(["id"]);
  },

  jobs(table, { database, where, having }) {
    table.identity("id");
    jobColumns(table);
    // Every row meets this condition, but only a query that names a stage is known to. On a nearly empty table,
    // PostgreSQL would otherwise look jobs up by the id at the end of this index, and a function would keep that plan.
    table.index(
      ["stage", "queue", "priority", "run_at", "id"],
      "by_stage",
      database === "postgres" ? where("stage >= 0") : {},
    );
    table.index(["wake_at"], "by_time", having("wake_at"));
    // MySQL cannot index an expression on an auto-increment column, so there the place is always written out.
    table.index(
      ["strand", "behind", database === "mysql" ? "place" : "coalesce(place, id)"],
      "by_strand",
      having("strand"),
    );
    table.index(["singleton"], "by_singleton", having("singleton"));
    table.index(["concurrency_key", "stage", "priority", "run_at", "id"], "by_key", having("concurrency_key"));
    table.index(["pipeline_id", "id"], "by_pipeline", having("pipeline_id"));
  },

  finished_jobs(table, { having }) {
    table.ref("id").notNullable();
    table.long("finished_at").notNullable();
    table.long("remove_at");
    table.ref("superseded_by");
    jobColumns(table);
    table.document("result");
    table.primary(["id"]);
    table.index(["stage", "id"], "by_stage");
    table.index(["remove_at"], "by_removal", having("remove_at"));
    table.index(["pipeline_id", "stage", "id"], "by_pipeline", having("pipeline_id"));
  },

  nudges(table) {
    table.identity("id");
    table.key("kind").notNullable();
    table.key("name").notNullable();
  },

  marks(table) {
    table.identity("id");
    table.long("expires_at").notNullable();
    table.key("kind").notNullable();
    table.key("name").notNullable();
    // For a pause, the fairness key, if `name` stands for one.
    table.key("tenant");
    table.index(["name", "kind", "expires_at"], "by_key");
    table.index(["expires_at"], "by_time");
  },

  // A table of its own rather than a unique index on jobs, whose duplicate check would take gap locks in InnoDB.
  singletons(table) {
    table.scopedKey("name").notNullable();
    table.ref("job_id").notNullable().defaultTo(0);
    table.primary(["name"]);
  },

  guards(table) {
    table.key("name").notNullable();
    table.long("inserted").notNullable().defaultTo(0);
    table.primary(["name"]);
  },

  // Rows to lock: 1 for admission, and 2 for moving the inbox's rows.
  admission(table) {
    table.int32("id").notNullable();
    // On the row that admission locks, so that the lock gives the latest roster.
    table.key("roster_digest");
    table.document("roster");
    table.primary(["id"]);
  },

  paused_queues(table) {
    table.key("name").notNullable();
    table.primary(["name"]);
  },

  limits(table) {
    table.key("name").notNullable();
    table.int32("max_running").notNullable();
    // The fairness key, if `name` stands for one.
    table.key("tenant");
    table.primary(["name"]);
  },

  workers(table) {
    table.key("name").notNullable();
    table.document("details");
    for (const name of ["started_at", "seen_at", "expires_at"]) table.long(name).notNullable();
    table.primary(["name"]);
  },

  activity(table) {
    table.ref("id").notNullable();
    for (const name of ["completed", "failed"]) table.long(name).notNullable().defaultTo(0);
    table.primary(["id"]);
  },

  locks(table) {
    table.key("name").notNullable();
    table.key("owner");
    for (const name of ["token", "acquired_at", "expires_at"]) table.long(name).notNullable().defaultTo(0);
    table.primary(["name"]);
  },

  tickets(table) {
    table.identity("id");
    table.key("name");
  },

  schedules(table, { having }) {
    table.key("name").notNullable();
    table.document("spec");
    table.long("next_at");
    table.long("last_at");
    table.ref("last_job_id");
    table.int32("unserved");
    table.key("revision");
    table.primary(["name"]);
    table.index(["next_at"], "by_time", having("next_at"));
  },

  pipelines(table, { having }) {
    table.identity("id");
    table.long("created_at").notNullable();
    for (const name of ["started_at", "finished_at", "remove_at"]) table.long(name);
    table.int32("run").notNullable();
    for (const name of ["name", "status"]) table.key(name).notNullable();
    table.document("reason");
    for (const name of ["earlier_runs", "plan", "input"]) table.document(name).notNullable();
    table.document("output");
    table.index(["status", "id"], "by_status");
    table.index(["remove_at"], "by_removal", having("remove_at"));
  },

  pipeline_records(table) {
    table.ref("pipeline_id").notNullable();
    table.ref("slot").notNullable();
    table.int32("step");
    table.key("topic").notNullable();
    table.document("body");
    table.primary(["pipeline_id", "topic", "slot"]);
  },

  fan_ins(table) {
    table.ref("pipeline_id").notNullable();
    table.long("width").notNullable();
    table.long("arrived").notNullable().defaultTo(0);
    table.key("topic").notNullable();
    table.document("job").notNullable();
    table.primary(["pipeline_id", "topic"]);
  },

  failure_notices(table, { having }) {
    table.identity("id");
    table.ref("job_id").notNullable();
    table.long("created_at").notNullable();
    table.key("queue").notNullable();
    table.key("name").notNullable();
    table.key("owner");
    table.long("token");
    table.int32("takes").notNullable();
    table.index(["name"], "by_name");
    table.index(["job_id"], "by_job");
    table.index(["created_at"], "by_time");
    table.index(["owner"], "by_owner", having("owner"));
  },

  progress_notes(table) {
    table.key("name").notNullable();
    table.ref("job_id").notNullable();
    table.long("token").notNullable();
    table.document("progress").notNullable();
    table.primary(["name"]);
  },

  // Users insert into this one by hand, so the database itself refuses a name that no job could have.
  // No migration may change it: it takes rows while the other tables are being upgraded.
  inbox(table) {
    table.checkedKey("name");
    table.characters("payload");
    table.characters("options");
    table.identity("id");
    table.index(["name", "id"], "by_name");
  },

  job_lines(table) {
    table.key("name").notNullable();
    table.key("queue").notNullable();
    table.key("route").notNullable();
    table.key("party");
    table.int32("priority").notNullable();
    table.long("run_at").notNullable();
    table.ref("job_id").notNullable();
    table.long("weight");
    table.document("details").notNullable();
    table.primary(["name"]);
    table.index(["party", "priority", "run_at", "job_id"], "by_party");
    table.index(["queue", "weight"], "by_weight");
  },

  turns(table) {
    table.key("name").notNullable();
    table.key("place").notNullable();
    table.int32("priority").notNullable();
    table.long("turn").notNullable();
    table.long("credit").notNullable();
    table.primary(["name"]);
    table.index(["place", "priority", "turn"], "by_place");
  },

  // An index of the turns at windows, by the routes of their parties' lines. `name` is the party's.
  turn_routes(table) {
    for (const name of ["name", "route", "place"]) table.key(name).notNullable();
    table.int32("priority").notNullable();
    table.long("turn").notNullable();
    table.primary(["name", "route"]);
    table.index(["place", "route", "priority", "turn"], "by_route");
  },

  stakes(table) {
    table.key("name").notNullable();
    table.key("place").notNullable();
    table.key("line").notNullable();
    table.int32("reserves").notNullable();
    table.primary(["name"]);
    table.index(["place"], "by_place");
  },

  // The concurrency keys of each unfinished job that waits in a line, for enqueue limits to count.
  job_keys(table) {
    table.ref("id").notNullable();
    table.key("name").notNullable();
    table.primary(["id", "name"]);
    table.index(["name", "id"], "by_key");
  },

  counters(table) {
    table.key("name").notNullable();
    table.long("amount").notNullable();
    table.primary(["name"]);
  },

  // The idempotency keys of format 2, which count for every scope until they expire. They are apart from the others
  // because a serializable read locks the gap that it finds, and nothing inserts here.
  unscoped_keys(table) {
    table.key("name").notNullable();
    table.ref("job_id");
    table.long("token");
    table.long("expires_at");
    table.primary(["name"]);
    table.index(["expires_at"], "by_time");
  },

  idempotency_keys(table) {
    table.scopedKey("name").notNullable();
    table.ref("job_id");
    table.long("token");
    table.long("expires_at");
    table.primary(["name"]);
    table.index(["expires_at"], "by_time");
  },

  // `name` is that of the journal.
  steps(table) {
    table.key("name").notNullable();
    table.int32("slot").notNullable();
    table.long("started_at").notNullable();
    table.long("finished_at");
    table.document("details").notNullable();
    table.document("body").notNullable();
    table.primary(["name", "slot"]);
  },

  waits(table) {
    table.key("name").notNullable();
    table.key("journal").notNullable();
    table.key("awaits").notNullable();
    table.ref("job_id").notNullable();
    table.ref("child_id");
    table.long("since").notNullable();
    table.int32("run").notNullable();
    table.int32("answered").notNullable();
    table.primary(["name"]);
    table.index(["awaits", "answered", "since"], "by_event");
    table.index(["journal", "answered"], "by_journal");
  },

  // An event that has been replaced has a reserved name, and its old one in `awaited_as`.
  events(table, { having }) {
    table.key("name").notNullable();
    table.long("emitted_at");
    table.long("expires_at");
    table.long("remove_at");
    table.long("earlier_expires_at");
    table.key("awaited_as");
    table.document("failure");
    table.document("payload");
    table.primary(["name"]);
    table.index(["awaited_as", "expires_at"], "by_key", having("awaited_as"));
    table.index(["remove_at"], "by_removal");
  },

  // `id` is that of the job.
  job_logs(table) {
    table.ref("id").notNullable();
    table.long("written_at");
    table.long("check_at");
    table.document("body");
    table.primary(["id"]);
    table.index(["check_at"], "by_time");
  },

  records(table) {
    table.key("name").notNullable();
    table.key("topic").notNullable();
    table.long("happened_at").notNullable();
    table.long("remove_at").notNullable();
    table.document("body").notNullable();
    table.primary(["name"]);
    table.index(["topic", "happened_at"], "by_topic");
    table.index(["remove_at"], "by_removal");
  },
};
