import * as strandwork from "strandwork";
import { mysql } from "strandwork/mysql";
import { postgres } from "strandwork/postgres";
import runAJob from "./run-a-job.cjs";

const url = process.argv[2];
runAJob(strandwork, (url.startsWith("postgres") ? postgres : mysql)({ url }));
