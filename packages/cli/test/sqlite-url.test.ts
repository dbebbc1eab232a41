import { readdir } from "node:fs/promises";
import { expect, test } from "vitest";
import { scratch, strandwork } from "./support.js";

test("the spellings of a SQLite URL lead to one file", async () => {
  const folder = await scratch();
  expect(await strandwork(["migrate", "--url", `sqlite:${folder}/app.db?mode=rwc`])).toMatchObject({ code: 0 });
  expect(await strandwork(["migrate", "status", "--url", `file://${folder}/app.db`])).toMatchObject({ code: 0 });
  expect(await readdir(folder)).toEqual(["app.db"]);
});
