import { backendFrom } from "@strandwork/core/backend";
import { memory } from "@strandwork/core/testing";
import { expect, test } from "vitest";
import { areas } from "../src/cases/index.js";
import { textOf } from "../src/command/report.js";
import { runCases } from "../src/command/run.js";
import { Runner } from "../src/runner.js";
import { brokenBackends } from "./broken-backends.js";
import { brokenStores } from "./broken-stores.js";
import { memorySubject } from "./memory-subject.js";

const cases = Object.values(areas).flat();

async function run(testCase, change) {
  const sound = memorySubject();
  const connect = () => ({ ...sound.connect(), ...change(sound.connect()) });
  const runner = await Runner.open({ subject: () => ({ ...sound, connect }) });
  expect(runner.unmetNeeds(testCase)).toEqual([]);
  return runner.run(testCase).then(
    () => "passed",
    (error) => error,
  );
}

async function expectCaught(caughtBy, change) {
  const [testCase, ...others] = cases.filter(({ name }) => name.includes(caughtBy));
  expect(others.map(({ name }) => name)).toEqual([]);
  expect(await run(testCase, () => ({}))).toBe("passed");
  // Not a TypeError, which would show only that the broken backend was written wrongly.
  expect((await run(testCase, change)).name).toMatch(/^(Assertion|Syntax)Error$/);
}

test.each(brokenBackends)("a backend that $fault fails the case $caughtBy", (broken) =>
  expectCaught(broken.caughtBy, broken.break),
);

test.each(brokenStores)("a store that $fault fails the case $caughtBy", (broken) =>
  expectCaught(broken.caughtBy, ({ store }) => backendFrom({ ...store, ...broken.break(store) })),
);

test.each(["name", "migrate", "close", "reopen", "read", "write"])("a store that lacks %s is told so", (member) => {
  expect(() => backendFrom({ ...memory().store, [member]: undefined })).toThrow(new RegExp(`it lacks ${member}$`));
});

test.each(["now", "find", "insert", "put", "update", "delete", "lockKeys"])(
  "a store whose Rows lack %s is told so, at each call",
  async (member) => {
    const { store } = memory();
    const lacking = (work) => store.write((rows) => work({ ...rows, [member]: undefined }));
    const backend = backendFrom({ ...store, read: lacking, write: lacking });
    const message = new RegExp(`its Rows object lacks ${member}$`);
    await expect(backend.now()).rejects.toThrow(message);
    await expect(backend.setPaused("default", true)).rejects.toThrow(message);
  },
);

test("a case that cannot count rows passes, and the report says what it did not check", async () => {
  const tour = { area: "keys", ...cases.find(({ name }) => name.includes("may answer by a shortcut")) };
  const report = await runCases({ subject: memorySubject }, [tour], new AbortController().signal, () => {});
  expect(report.status).toBe("passed");
  expect(textOf(report)).toContain("passed, but did not check that no row is left behind (needs countKeyRows)");
});

test("no two cases share a name", () => {
  const names = cases.map(({ name }) => name);
  expect(names.filter((name, i) => names.indexOf(name) !== i)).toEqual([]);
});
