import { createSubject } from "@strandwork/adapter-sqlite/conformance";
import { defineSuiteOn } from "./on-database.js";

defineSuiteOn("sqlite", createSubject);
