import { defineJob, PermanentError } from "@strandwork/core";
import { createTestClient } from "@strandwork/core/testing";
import { expect, test } from "vitest";
// The source is another copy of the package than the built one.
import * as otherCopy from "../src/errors.js";

test("a subclass of another copy's PermanentError gets one try", async () => {
  expect(otherCopy.PermanentError).not.toBe(PermanentError);
  class Declined extends otherCopy.PermanentError {
    name = "Declined";
    code = "card_declined";
  }
  const charge = defineJob({ name: "charge", backoff: 0, run: () => Promise.reject(new Declined()) });
  const { client, drain } = createTestClient();
  const { id } = await client.enqueue(charge);
  await drain({ jobs: [charge] });
  expect(await client.jobs.get(id)).toMatchObject({ state: "failed", errors: [{ code: "card_declined" }] });
});
