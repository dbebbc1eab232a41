import { expect, test } from "vitest";
import { startProgram } from "./support.js";

test("100,000 idle polls and 100,000 jobs with a throwing listener retain nothing", { timeout: 300_000 }, async () => {
  const { reports, ended } = startProgram("long-life", [], { flags: ["--expose-gc"] });
  expect(await ended).toBe(0);
  const [early] = reports;
  expect(reports).toMatchObject([{ ran: 5000 }, { ran: 105_000, heard: 105_000, left: 0, listeners: early.listeners }]);
  // The smallest object, kept for each poll or job, would come to more than this.
  expect(reports[1].heap - early.heap).toBeLessThan(100_000 * 16);
});
