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
};
