import { createSubject } from "@strandwork/adapter-sqlite/conformance";
import { defineSuiteOn } from "./on-database.js";

defineSuiteOn("sqlite", (url) => createSubject(url, { driver: "node:sqlite" }));
