// Most workers never list a job, and knex is a quarter of their time to start. An `import()` would come too late for a
// synchronous transaction.
export = (): typeof import("./bundled-knex.cjs") => require("./bundled-knex.cjs");
