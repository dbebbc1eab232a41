import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "vitest";
import { backendFor } from "../../examples/backend.js";
import { UnavailableError } from "../../scripts/servers/index.js";
import { query } from "../../scripts/servers/query.js";
import { on } from "../adapters/support.js";
import { check } from "./checker.js";
import { runTrial } from "./trial.js";

/** The level of each of `doctor`'s checks. */
async function levelsAt(url) {
  const backend = backendFor(url);
  const findings = await backend.diagnose().finally(() => backend.close());
  return Object.fromEntries(findings.map(({ check, level }) => [check, level]));
}

const unsafe = {
  postgres: { check: "replication", setting: "ALTER DATABASE postgres SET synchronous_commit = local" },
  mariadb: { check: "wsrep_sync_wait", setting: "SET GLOBAL wsrep_sync_wait = 0" },
};

test.concurrent.for(on("postgres", "mariadb"))(
  "$name: every promise holds when the primary is killed under load, and doctor checks the cluster's settings",
  { timeout: 400_000 },
  async ({ name }, { expect, skip, onTestFinished }) => {
    const folder = await mkdtemp(join(tmpdir(), "strandwork-failover-"));
    onTestFinished(() => rm(folder, { recursive: true }));
    const { check: checked, setting } = unsafe[name];
    async function inspect({ url, adminUrl = url, standbyUrl }) {
      expect(await levelsAt(url)).toMatchObject({ [checked]: "ok" });
      expect(await levelsAt(standbyUrl)).toMatchObject({ primary: "error" });
      await query(adminUrl, setting);
      expect(await levelsAt(url)).toMatchObject({ [checked]: "warning" });
    }
    const load = { seed: 1, jobs: 300, rate: 100, lease: 1500, workers: 2 };
    const trial = { database: name, replicated: true, folder, only: ["fail over"], faults: 1, inspect, ...load };
    const history = await runTrial(trial).catch((error) => {
      skip(error instanceof UnavailableError && process.env.CI !== "true", error.message);
      throw error;
    });
    expect(check(history)).toEqual({});
    expect(history.errors.map(({ message }) => message)).toContainEqual(expect.stringMatching(/read-only/));
  },
);
