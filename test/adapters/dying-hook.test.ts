import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { createClient, defineJob } from "@strandwork/core";
import { describe, expect, onTestFinished, test } from "vitest";
import { freshStore, onePerAdapter } from "../support/databases.js";

const program = join(import.meta.dirname, "programs/dying-hook.js");
const job = defineJob({ name: "job", keepFailed: 0 });

describe.each(onePerAdapter)("$name", (database) => {
  test.for([
    ["permanent", (client) => client.enqueue(job)],
    ["expired", (client) => client.enqueue(job, 0, { expiresAt: new Date(1) })],
    ["inbox_refused", (client) => client.backend.inbox.add([{ name: "job", payload: "{" }])],
  ])("a process that is killed inside onPermanentFailure leaves the call to the next: %s", async ([code, enqueue]) => {
    const store = await freshStore(database);
    const client = createClient({ backend: store.backend() });
    onTestFinished(() => client.close().then(store.destroy));
    const run = (fate) => promisify(execFile)(process.execPath, [program, store.url, fate]).catch((error) => error);
    await client.migrate();
    await enqueue(client);
    expect(await run("dies")).toMatchObject({ signal: "SIGKILL", stdout: `${code}\n` });
    await client.backend.prune();
    expect(await run("lives")).toEqual({ stdout: `${code}\n`, stderr: "" });
    await client.backend.recover([]);
    const request = { owner: "next", token: "1", doubted: [], queues: ["default"], names: ["job"], limit: 1 };
    expect(await client.backend.takeFailures(request)).toEqual([]);
  });
});
