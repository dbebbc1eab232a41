import { expect, test } from "vitest";
import { bin, fixture, launch } from "./support.js";

const silent = fixture("silent.js");
const start = (SILENT_FROM, ...args) => launch(process.execPath, [bin, ...args], { SILENT_FROM });

async function stopped({ child, says, ended }, text = "Gone silent") {
  await says(text);
  child.kill("SIGTERM");
  const { code, stderr } = await ended;
  expect([code, stderr]).toEqual([1, expect.stringContaining("without waiting any longer for the database")]);
  return stderr;
}

test("one signal ends an enqueue whose batch gets no answer, and the lines in doubt are named", async () => {
  const command = start("create", "enqueue", "greet", "--direct", "-c", silent, "-f", "-");
  command.child.stdin.end("1\n2\n3\n");
  expect(await stopped(command)).toContain("Lines 1 to 3 are either all stored or not at all");
});

test("one signal ends a worker that gets no answer as it starts", async () => {
  await stopped(start("heartbeat", "work", silent, "--grace", "1d"));
});

test("one signal ends a worker that gets no answer as it stops", async () => {
  await stopped(start("removeWorker", "work", silent, "--grace", "0"), "Worker started");
});

test("one signal ends a dashboard whose query gets no answer", async () => {
  const command = start("listWorkers", "dashboard", "--port", "0", "-c", silent);
  await command.says("Dashboard at");
  fetch(/http\S+/.exec(command.seen.stdout)[0]).catch(() => {});
  await stopped(command);
});
