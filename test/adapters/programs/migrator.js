import { once } from "node:events";
import { backendFor } from "../../../examples/backend.js";

// It waits to be sent the URL, so that several of them can start at the same moment.
console.log(JSON.stringify("ready"));
const [line] = await once(process.stdin, "data");
const backend = backendFor(String(line).trim());
await backend.migrate();
console.log(JSON.stringify(await backend.migrationStatus()));
await backend.close();
