import { once } from "node:events";
import { cp, mkdir, readdir, symlink, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { bin, fixture, launch, scratch, setUp, strandwork } from "./support.js";

const refusal = (text) => ({ code: 1, stdout: "", stderr: expect.stringContaining(text) });

test("there is no default database", async () => {
  expect(await strandwork(["stats"])).toMatchObject(refusal("Pass --url, set DATABASE_URL"));
});

test("only migrate creates a SQLite file", async () => {
  const folder = await scratch();
  const url = `sqlite:${join(folder, "jbos.db")}`;
  for (const command of ["enqueue greet", "migrate status"]) {
    expect(await strandwork([...command.split(" "), "--url", url])).toMatchObject(refusal("no SQLite database at"));
  }
  expect(await strandwork(["migrate", "stauts", "--url", url])).toMatchObject(refusal("are up, status, sql"));
  expect(await readdir(folder)).toEqual([]);
});

test("the printed SQL builds tables that count as migrated", async () => {
  const { run, store } = await setUp(undefined, { migrate: false });
  const { stdout } = await run("migrate", "sql");
  expect(await readdir(dirname(store.options.filename))).toEqual([]);
  const db = new Database(store.options.filename);
  onTestFinished(() => void db.close());
  expect(await run("migrate", "status")).toMatchObject({ code: 1, stdout: expect.stringContaining("At version 0") });
  db.exec(stdout);
  expect(await run("migrate", "status")).toMatchObject({ code: 0, stdout: expect.stringContaining("the latest") });
});

test("no error shows a password", async () => {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const place = `127.0.0.1:${server.address().port}/app`;
  const results = await Promise.all(
    [
      ["doctor", "--url", `postgres://app:s3cret@${place}`],
      ["stats", "--url", `mariadb://app:s3cret@${place}`],
      ["stats", "--url", `postgres://app:s3cret/x@${place}`],
      ["stats", "--url", `postgress://app:s3cret@${place}`],
      ["stats", `--uri=postgres://app:s3cret@${place}`],
      [`postgres://${place}?password=s3cret`],
    ].map((args) => strandwork(args)),
  );
  for (const { code, stdout, stderr } of results) {
    expect(code).toBe(1);
    expect(stdout + stderr).toMatch(/error/);
    expect(stdout + stderr).not.toContain("s3cret");
  }
});

test("a missing adapter or driver is named, with how to install it", async () => {
  const folder = await scratch();
  const installed = join(folder, "node_modules");
  const source = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
  const copy = async (name) => {
    for (const part of ["dist", "package.json"]) {
      await cp(source(`${name}/${part}`), join(installed, "@strandwork", name, part), { recursive: true });
    }
  };
  await mkdir(join(installed, "@strandwork"), { recursive: true });
  await copy("cli");
  for (const name of ["core", "sql"]) await symlink(source(name), join(installed, "@strandwork", name));
  for (const name of ["commander", "zod"])
    await symlink(dirname(createRequire(bin).resolve(name)), join(installed, name));
  const args = [
    join(installed, "@strandwork/cli/dist/bin.js"),
    "migrate",
    "--url",
    `sqlite:${join(folder, "jobs.db")}`,
  ];

  expect(await launch(process.execPath, args).ended).toMatchObject(
    refusal("npm install @strandwork/adapter-sqlite better-sqlite3"),
  );
  await copy("adapter-sqlite");
  // A Node that has node:sqlite needs no driver, unless one is named.
  if (process.versions.sqlite) args.push("--sqlite-driver", "better-sqlite3");
  expect(await launch(process.execPath, args).ended).toMatchObject(refusal("npm install better-sqlite3"));
});

test("a module's own client names the database, and its open handles do not keep the command alive", async () => {
  const { client, store } = await setUp();
  const env = { APP_DATABASE: store.options.filename, DATABASE_URL: "sqlite:elsewhere.db" };
  const run = (args, input?) => strandwork([...args, "-c", fixture("own-client.cjs")], { env, input });
  expect(await run(["enqueue", "own", "--direct"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/flushed\n$/),
  });
  expect(await run(["stats", "--url", store.url])).toMatchObject(refusal("Leave out --url"));
  expect(await run(["enqueue", "own", "--direct", "-f", "-"], `1\n"${"x".repeat(60)}"`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Line 2 was refused: Invalid payload: is larger than the limit of 50 bytes"),
  });
  expect(await client.jobs.count()).toBe(1);
});

test("a module that is of no use is refused with the reason", async () => {
  const { folder, run } = await setUp();
  await writeFile(join(folder, "throws.mjs"), 'throw new Error("API_KEY is not set");');
  await writeFile(join(folder, "empty.mjs"), "export const other = 1;");
  expect(await run("work", join(folder, "throws.mjs"))).toMatchObject(refusal("API_KEY is not set"));
  expect(await run("work", join(folder, "empty.mjs"))).toMatchObject(refusal("export const jobs"));
});

test("the dashboard serves those who have its token, and a given token is never printed", async () => {
  const { start } = await setUp();
  const token = "a-token-of-the-operator";
  const dashboard = start("dashboard", "--port", "0", "--token", token, "--json");
  await dashboard.says("}");
  const { url } = JSON.parse(dashboard.seen.stdout);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect((await fetch(url, { redirect: "manual" })).status).toBeGreaterThanOrEqual(401);
  expect((await fetch(`${url}?token=${token}`, { redirect: "manual" })).status).toBeLessThan(400);
  dashboard.child.kill("SIGINT");
  expect(await dashboard.ended).toMatchObject({ code: 0, stderr: "" });
});
