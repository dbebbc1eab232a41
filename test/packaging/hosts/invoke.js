import { handler } from "./function.js";
import { client } from "./queue.js";

await handler({}, { getRemainingTimeInMillis: () => 60_000 });
await client.close();
