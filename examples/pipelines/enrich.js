// Looks each user up in two systems at once. One lookup fails, and reviving the pipeline repeats only that one.
import assert from "node:assert/strict";
import { defineJob, definePipeline, PermanentError } from "@strandwork/core";
import { connect } from "../connect.js";

const plans = new Map([["ada", "team"]]);
let lookups = 0;

const findUsers = defineJob({ name: "find-users", run: () => ["ada", "bo"] });
const loadUser = defineJob({ name: "load-user", run: (login) => ({ login }) });
const fromCrm = defineJob({ name: "from-crm", run: ({ login }) => ({ email: `${login}@example.com` }) });
const fromBilling = defineJob({
  name: "from-billing",
  run({ login }) {
    lookups++;
    if (!plans.has(login)) throw new PermanentError(`${login} has no plan`);
    return { plan: plans.get(login) };
  },
});
const merge = defineJob({ name: "merge", run: ([crm, billing]) => ({ ...crm, ...billing }) });
const report = defineJob({ name: "report", run: (users) => users.map(({ email, plan }) => `${email}: ${plan}`) });

const enrich = definePipeline("enrich")
  .start(findUsers)
  .expand(loadUser)
  .divide([fromCrm, fromBilling])
  .combine(merge)
  .collapse(report);

const client = await connect();
await client.startWorker({ pipelines: [enrich] });
const { id } = await client.pipelines.start(enrich);

const halted = await client.pipelines.wait(id);
console.log(halted.status, "-", halted.reason);
assert.equal(halted.status, "halted");

plans.set("bo", "free");
await client.pipelines.revive(id);
const { output } = await client.pipelines.wait(id);
console.log(output);
assert.deepEqual(output, ["ada@example.com: team", "bo@example.com: free"]);
assert.equal(lookups, 3);
await client.close();
