const { sqlite } = require("strandwork/sqlite");
const runAJob = require("./run-a-job.cjs");

runAJob(require("strandwork"), sqlite({ filename: "jobs.db" }));
