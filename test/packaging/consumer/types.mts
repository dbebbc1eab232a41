import { createClient, defineJob } from "strandwork";
import { sqlite } from "strandwork/sqlite";

const double = defineJob({ name: "double", run: (payload: { n: number }) => payload.n * 2 });
const client = createClient({ backend: sqlite({ filename: "jobs.db" }) });

await client.enqueue(double, { n: 21 });
// @ts-expect-error: the payload's type must survive packaging
await client.enqueue(double, { n: "21" });
