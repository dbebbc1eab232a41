import { writeFileSync } from "node:fs";
import { connect } from "../examples/connect.js";
import { checksum, compress } from "./jobs.js";

const [queue, fatalJob, shortStraw] = process.argv.slice(2);

/** Only one process can create the file. */
function drawsShortStraw() {
  try {
    writeFileSync(shortStraw, "", { flag: "wx" });
    return true;
  } catch (error) {
    if (error.code === "EEXIST") return false;
    throw error;
  }
}

const client = await connect();
const worker = await client.startWorker({ jobs: [compress, checksum], queues: [queue], concurrency: 4, lease: "3s" });

let started = 0;
worker.on("started", () => {
  // Sent from here, so that the worker is sure to be holding a job when it dies.
  if (++started === Number(fatalJob) && drawsShortStraw()) process.kill(process.pid, "SIGKILL");
});
worker.on("recovered", ({ count }) => process.send({ recovered: count }));

// Ctrl-C reaches the whole process group. The parent decides when its workers stop.
process.on("SIGINT", () => {});
process.once("disconnect", () => client.close());
process.send({ ready: true });
