// An application whose postgres.js may be another copy than the one that the adapter imports.
const loaded = require("postgres");
const postgresJs = loaded.default ?? loaded;

async function main(url) {
  const { postgres } = await import("@strandwork/adapter-postgres");
  const { createClient, defineJob } = await import("@strandwork/core");
  const sql = postgresJs(url, { transform: { column: { to: postgresJs.fromCamel } } });
  const client = createClient({ backend: postgres({ sql }) });
  await client.migrate();
  await sql`create table notes (id serial, note_text text)`;

  const shout = (text) => sql`upper(${text})`;
  const list = sql.identifier ? sql`, `.join([sql`'j'`, shout("k")]) : sql`'j', 'K'`;
  const writes = (tx) => [
    () => tx`insert into notes (note_text) values (${sql`'a'`})`,
    () => tx`insert into ${sql("notes")} (${sql("noteText")}) values (${sql`concat(${shout("b")}, ${"?"}::text)`})`,
    () => tx`insert into notes ${sql({ noteText: shout("c") })}`,
    () => tx`insert into notes ${tx([{ noteText: shout("d") }, { noteText: "e" }], "noteText")}`,
    () => tx`insert into notes (note_text) values (${[sql`'f'`, sql.unsafe("|| 'g'")]})`,
    () => tx`insert into notes (note_text) values (${sql.json({ h: 1 })}::jsonb::text)`,
    () => tx.unsafe("insert into notes (note_text) values ($1)", [sql.typed("i", 25)]),
    () => tx.begin((inner) => inner`insert into notes (note_text) values (concat_ws('', ${list}::text))`),
    () => tx`insert into notes (note_text) values (${Promise.resolve("not awaited")})`,
  ];
  const job = defineJob({
    name: "write",
    maxAttempts: 1,
    keepCompleted: true,
    run: (i, ctx) => ctx.transaction(async (tx) => void (await writes(tx)[i]())),
  });
  await client.startWorker({ jobs: [job] });
  const errors = [];
  for (const i of writes().keys()) {
    const { id } = await client.enqueue(job, i);
    await client.jobs.wait(id).catch(() => {});
    errors.push(...(await client.jobs.get(id)).errors.map(({ message }) => message));
  }
  const notes = (await sql`select note_text from notes order by id`.values()).flat();
  const copies = (await import(process.argv[3])).default === postgresJs ? 1 : 2;
  console.log(JSON.stringify({ copies, notes, errors }));
  await client.close();
  await sql.end();
}

void main(process.argv[2]);
