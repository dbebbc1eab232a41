// Outlives the process that started a server, however that ends, to stop the server and remove its folder.
// Each line of input is the id of the process now using the folder, or 0 for none.
import { rm } from "node:fs/promises";
import { createInterface } from "node:readline";
import { signalAndWait } from "./processes.js";

const [folder, signal] = process.argv.slice(2);

let pid = 0;
for await (const line of createInterface({ input: process.stdin })) pid = Number(line);
if (pid) await signalAndWait([pid], signal);
await rm(folder, { recursive: true, force: true, maxRetries: 10 });
