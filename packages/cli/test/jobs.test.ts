import { defineJob } from "@strandwork/core";
import { expect, test } from "vitest";
import { fail } from "./fixtures/app.js";
import { bin, controls, hostile, launch, setUp } from "./support.js";

const greet = defineJob({ name: "greet" });
const fill = (client, n, options = {}, text = "") =>
  client.enqueueMany(Array.from({ length: n }, (_, i) => ({ job: greet, payload: { i, text }, options })));

/** `script` gives the command a real terminal. */
function onTerminal(args, env) {
  const command = [process.execPath, bin, ...args];
  const line = command.map((word) => `'${word}'`).join(" ");
  return launch(
    "script",
    process.platform === "darwin" ? ["-q", "/dev/null", ...command] : ["-qec", line, "/dev/null"],
    env,
  );
}

test("a list shows the start of each payload, and pages to its end", async () => {
  const { client, json, run } = await setUp();
  const ids = (await fill(client, 450, {}, "x".repeat(500))).map(({ id }) => id);
  const { stdout, stderr } = await run("jobs", "list", "--limit", "2");
  expect(stdout).toMatch(/^ID +STATE.*\n\d+ +ready +greet +default +0\/10 .*\{"i":0,"text":"x+…\n.*\n$/);
  expect(stderr).toContain(`--after ${ids[1]}`);
  expect((await json("jobs", "--after", ids[1], "--limit", "all")).map(({ id }) => id)).toEqual(ids.slice(2));
  expect(await json("jobs", "--state", "failed,held")).toEqual([]);
});

test("a reader that leaves early is no failure", async () => {
  const { client, start } = await setUp();
  await fill(client, 1000, {}, "x".repeat(2000));
  const list = start("jobs", "list", "--limit", "all", "--json");
  list.child.stdout.once("data", () => list.child.stdout.destroy());
  expect(await list.ended).toMatchObject({ code: 0, stderr: "" });
});

test("users' text reaches no terminal as control sequences, and JSON keeps its value", async () => {
  const { client, run } = await setUp();
  const { id } = await client.enqueue(fail, hostile, { tag: hostile, strand: hostile });
  const worker = await client.startWorker({ jobs: [fail] });
  await worker.idle().finally(() => worker.stop());
  await client.enqueue(defineJob({ name: hostile, queue: hostile }), { [hostile]: 1 });
  const commands = [["jobs", "--why"], ["jobs", "show", id], ["stats"], ["tags"], ["locks", "release", hostile]];
  for (const { stdout, stderr } of await Promise.all(commands.map((args) => run(...args)))) {
    expect(stdout + stderr).toContain("\\u001b");
    expect(stdout + stderr).not.toMatch(controls);
    expect(stdout + stderr).not.toMatch(/^forged/m);
  }
  const { stdout } = await run("jobs", "show", id, "--json");
  expect(stdout).not.toMatch(controls);
  expect(JSON.parse(stdout)).toMatchObject({ payload: hostile, errors: [{ message: hostile }] });
});

test("each action changes the jobs that it names, and says why it changed none", async () => {
  const { client, json, run } = await setUp();
  const [{ id }] = await fill(client, 3, { queue: "mail" });
  await fill(client, 1);
  expect(await json("jobs", "hold", "--queue", "mail")).toEqual({ changed: 3 });
  expect(await json("jobs", "unhold", "--all")).toEqual({ changed: 3 });
  expect(await run("jobs", "retry", id)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Job ${id} is ready`),
  });
  const [later] = await fill(client, 1, { queue: "mail", delay: "1h" });
  expect(await json("jobs", "run-now", later.id)).toEqual({ changed: 1 });
  expect(await json("jobs", "cancel", id)).toEqual({ changed: 1 });
  expect(await json("jobs", "retry", "--state", "cancelled")).toEqual({ changed: 1 });
  expect(await json("jobs", "destroy", "--queue", "mail", "--yes")).toEqual({ changed: 4 });
  expect(await client.jobs.list()).toMatchObject([{ queue: "default", state: "ready" }]);
});

test("a destructive action does nothing on a doubtful filter, or with nobody to ask", async () => {
  const { client, run } = await setUp();
  await fill(client, 3);
  const cases = [
    [["--yes"], "give ids, a filter"],
    [["--yes", "--queue", ""], "must not be empty"],
    [["--yes", "--queue", "mail", "--queue", "default"], "only once"],
    [["--all"], "This would destroy 3 jobs"],
  ];
  for (const [args, cause] of cases) {
    expect(await run("jobs", "destroy", ...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  }
  expect(await client.jobs.count()).toBe(3);
});

test("on a terminal it shows the count and asks, and spares the jobs that arrive meanwhile", async () => {
  const { client, env } = await setUp();
  await fill(client, 250);
  const declined = onTerminal(["jobs", "cancel", "--all"], env);
  await declined.says("This will cancel 250 jobs. Go on? [y/N]");
  declined.child.stdin.write("\n");
  expect((await declined.ended).code).toBe(1);
  expect(await client.jobs.count({ state: "ready" })).toBe(250);

  const accepted = onTerminal(["jobs", "destroy", "--name", "greet"], env);
  await accepted.says("This will destroy 250 jobs.");
  const late = await client.enqueue(greet, "late");
  accepted.child.stdin.write("y\n");
  expect(await accepted.ended).toMatchObject({ code: 0, stdout: expect.stringContaining("Destroyed 250 jobs.") });
  expect(await client.jobs.list()).toMatchObject([{ id: late.id }]);
});
