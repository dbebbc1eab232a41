import { expect, test } from "vitest";
import { areas } from "../src/cases/index.js";
import { Runner } from "../src/runner.js";
import { brokenBackends } from "./broken-backends.js";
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

test.each(brokenBackends)("a backend that $fault fails the case $caughtBy", async (broken) => {
  const testCase = cases.find(({ name }) => name.includes(broken.caughtBy));
  expect(await run(testCase, () => ({}))).toBe("passed");
  // Not a TypeError, which would show only that the broken backend was written wrongly.
  expect((await run(testCase, broken.break)).name).toMatch(/^(Assertion|Syntax)Error$/);
});

test("no two cases share a name", () => {
  const names = cases.map(({ name }) => name);
  expect(names.filter((name, i) => names.indexOf(name) !== i)).toEqual([]);
});
