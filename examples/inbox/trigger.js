// A trigger enqueues a job for every new user, whichever program inserted the row.
import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import { connect } from "../connect.js";
import { db } from "../knex.js";

const triggers = {
  pg: `create or replace function example_welcome() returns trigger language plpgsql as $$
    begin
      insert into strandwork.inbox (name, payload, options)
      values ('welcome', json_build_object('id', new.id, 'name', new.name), json_build_object('strand', 'mail'));
      return null;
    end $$;
    create trigger example_welcome after insert on example_users for each row execute function example_welcome()`,
  mysql2: `create trigger example_welcome after insert on example_users for each row
    insert into strandwork_inbox (name, payload, options)
    values ('welcome', json_object('id', new.id, 'name', new.name), json_object('strand', 'mail'))`,
  "better-sqlite3": `create trigger example_welcome after insert on example_users begin
      insert into strandwork_inbox (name, payload, options)
      values ('welcome', json_object('id', new.id, 'name', new.name), json_object('strand', 'mail'));
    end`,
};

const welcomed = [];
const welcome = defineJob({ name: "welcome", run: (user) => void welcomed.push(user) });

const client = await connect();
await db.schema.createTable("example_users", (table) => {
  table.integer("id").primary();
  table.text("name");
});
await db.raw(triggers[db.client.driverName]);

const users = [
  { id: 1, name: "Zoë" },
  { id: 2, name: "花子 🙂" },
];
for (const user of users) await db("example_users").insert(user);

const worker = await client.startWorker({ jobs: [welcome] });
await worker.idle();
console.log("Welcomed", welcomed);
assert.deepEqual(welcomed, users);

await client.close();
await db.schema.dropTable("example_users");
if (db.client.driverName === "pg") await db.raw("drop function example_welcome");
await db.destroy();
