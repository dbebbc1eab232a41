import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { engines, variable } from "../../scripts/servers/engines.js";
import { startServer, UnavailableError } from "../../scripts/servers/index.js";

const known = [...Object.keys(engines), "sqlite"];

function chosen() {
  const names = process.env.DATABASES?.split(",").map((name) => name.trim()) ?? known;
  const unknown = names.find((name) => ![...known, "none", "memory"].includes(name));
  if (unknown !== undefined) throw new Error(`DATABASES names "${unknown}": expected none, or some of ${known}`);
  return known.filter((name) => names.includes(name));
}

async function obtain(name) {
  if (name === "sqlite") {
    const folder = await mkdtemp(join(tmpdir(), "strandwork-sqlite-"));
    return { url: `sqlite:${join(folder, "jobs.db")}`, stop: () => rm(folder, { recursive: true, force: true }) };
  }
  const url = process.env[variable(name, "URL")];
  return url ? { url, stop() {} } : startServer(name);
}

export default async function setup(project) {
  const results = await Promise.allSettled(chosen().map(async (name) => ({ name, ...(await obtain(name)) })));
  const obtained = results.flatMap((result) => result.value ?? []);
  const errors = results.flatMap((result) => result.reason ?? []);
  const stop = () => Promise.all(obtained.map((database) => database.stop()));
  const reportSkipped = () => {
    for (const { message } of errors) console.error(`\n${"!".repeat(80)}\nSKIPPED: ${message}\n${"!".repeat(80)}\n`);
  };

  const fatal = errors.find((error) => process.env.CI === "true" || !(error instanceof UnavailableError));
  if (fatal) {
    await stop();
    throw fatal;
  }
  reportSkipped();
  project.provide(
    "databases",
    obtained.map(({ name, url }) => ({ name, url })),
  );
  return async () => {
    await stop();
    reportSkipped();
  };
}
