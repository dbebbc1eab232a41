import * as strandwork from "strandwork";
import { sqlite } from "strandwork/sqlite";
import runAJob from "./run-a-job.cjs";

await runAJob(strandwork, sqlite({ filename: "jobs.db" }));
