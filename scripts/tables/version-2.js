// The tables that version 2 adds, for knex's schema builder. After a change, run `npm run tables`.
// Column types such as `identity` and `key` are Strandwork's own: see dialects.js.
export const tables = {
  additions(table) {
    table.integer("id").notNullable();
    table.primary(["id"]);
  },

  failure_notices(table) {
    table.identity("id");
    table.long("job_id").notNullable();
    table.long("created_at").notNullable();
    table.key("queue").notNullable();
    table.key("name").notNullable();
    table.index(["name"], "by_name");
    table.index(["job_id"], "by_job");
    table.index(["created_at"], "by_time");
  },

  progress_notes(table) {
    table.key("name").notNullable();
    table.long("job_id").notNullable();
    table.long("token").notNullable();
    table.document("progress").notNullable();
    table.primary(["name"]);
  },

  // Users insert into this one by hand, so the database itself refuses a name that no job could have.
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
    table.integer("priority").notNullable();
    table.long("run_at").notNullable();
    table.long("job_id").notNullable();
    table.long("weight");
    table.document("details").notNullable();
    table.primary(["name"]);
    table.index(["party", "priority", "run_at", "job_id"], "by_party");
    table.index(["queue", "weight"], "by_weight");
  },

  turns(table) {
    table.key("name").notNullable();
    table.key("place").notNullable();
    table.integer("priority").notNullable();
    table.long("turn").notNullable();
    table.long("credit").notNullable();
    table.primary(["name"]);
    table.index(["place", "priority", "turn"], "by_place");
  },

  stakes(table) {
    table.key("name").notNullable();
    table.key("place").notNullable();
    table.key("line").notNullable();
    table.integer("reserves").notNullable();
    table.primary(["name"]);
    table.index(["place"], "by_place");
  },

  job_keys(table) {
    table.long("id").notNullable();
    table.key("name").notNullable();
    table.primary(["id", "name"]);
    table.index(["name", "id"], "by_key");
  },

  counters(table) {
    table.key("name").notNullable();
    table.long("amount").notNullable();
    table.primary(["name"]);
  },

  idempotency_keys(table) {
    table.key("name").notNullable();
    table.long("job_id");
    table.long("token");
    table.long("expires_at");
    table.primary(["name"]);
    table.index(["expires_at"], "by_time");
  },

  steps(table) {
    table.key("name").notNullable();
    table.integer("slot").notNullable();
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
    table.long("job_id").notNullable();
    table.long("child_id");
    table.long("since").notNullable();
    table.integer("run").notNullable();
    table.integer("answered").notNullable();
    table.primary(["name"]);
    table.index(["awaits", "answered", "since"], "by_event");
    table.index(["journal", "answered"], "by_journal");
  },

  events(table) {
    table.key("name").notNullable();
    table.long("emitted_at");
    table.long("expires_at");
    table.long("remove_at");
    table.document("failure");
    table.document("payload");
    table.primary(["name"]);
    table.index(["remove_at"], "by_removal");
  },

  job_logs(table) {
    table.long("id").notNullable();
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
