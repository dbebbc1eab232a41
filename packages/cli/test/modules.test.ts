import { writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { transform } from "esbuild";
import { expect, test } from "vitest";
import { setUp, strandwork } from "./support.js";

const pathOf = (name) => JSON.stringify(createRequire(import.meta.url).resolve(`@strandwork/${name}`));
const preamble = `
const { createClient, defineJob } = require(${pathOf("core")});
const client = createClient({ backend: require(${pathOf("adapter-sqlite")}).sqlite({ filename: process.env.OWN }) });
const jobs = [defineJob({ name: "greet", queue: "mail" })];
`;
const marked = 'Object.defineProperty(exports, "__esModule", { value: true });';
const compiled = async (source) => (await transform(source, { format: "cjs" })).code;

/** Enqueues by a module that has a database of its own, while DATABASE_URL names another. */
async function enqueueWith(source) {
  const [own, other] = [await setUp(), await setUp()];
  const module = join(own.folder, "queue.cjs");
  await writeFile(module, preamble + source);
  const env = { ...other.env, OWN: own.store.options.filename };
  const result = await strandwork(["enqueue", "greet", "--direct", "-c", module], { env });
  const queues = async ({ client }) => (await client.jobs.list()).map((job) => job.queue);
  return { ...result, own: await queues(own), other: await queues(other) };
}

test.each([
  ["tsc's and Babel's default", `${marked} exports.default = { jobs, client };`],
  ["esbuild's and SWC's getters", await compiled("export default { jobs, client };")],
  ["a default inside a default", "exports.default = { default: { jobs, client } };"],
  ["named exports beside a default", `${marked} exports.jobs = jobs; exports.default = { client, jobs: [] };`],
  ["the client as the default", `${marked} exports.jobs = jobs; exports.default = client;`],
  ["a promise", `${marked} exports.default = Promise.resolve({ jobs, client });`],
  [
    "a default that is the module itself",
    "module.exports = { jobs, client }; module.exports.default = module.exports;",
  ],
  [
    "a promise of something else",
    "module.exports = { jobs, client, startWorker() {}, default: new Promise(() => {}) };",
  ],
])("a module with %s gives its jobs and its client", async (_, source) => {
  expect(await enqueueWith(source)).toMatchObject({ code: 0, own: ["mail"], other: [] });
});

test.each([
  ["exports.queue = { jobs, client };", "exports none of client, jobs"],
  [`${marked} exports.default = () => ({ jobs, client });`, "Its default export is a function"],
  ['module.exports = Promise.reject(new Error("No secrets"));', "queue.cjs: No secrets"],
])("a module that gives nothing is refused: %s", async (source, cause) => {
  expect(await enqueueWith(source)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(cause),
    own: [],
    other: [],
  });
});

test("a module may do nothing but set DATABASE_URL", async () => {
  const source = 'process.env.DATABASE_URL = "sqlite:" + process.env.OWN;';
  expect(await enqueueWith(source)).toMatchObject({ code: 0, own: ["default"], other: [] });
});

test.each([
  ["queue", "module.exports = { jobs, queue: client };"],
  ["default", `${marked} exports.jobs = jobs; exports.default = Promise.resolve({ client });`],
])("a client that is passed over as %s is mentioned", async (name, source) => {
  expect(await enqueueWith(source)).toMatchObject({
    stderr: expect.stringContaining(`"${name}" export is not used`),
    other: ["mail"],
  });
});
