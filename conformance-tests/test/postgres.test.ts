import { createSubject } from "@strandwork/adapter-postgres/conformance";
import { defineSuiteOn } from "./on-database.js";

defineSuiteOn("postgres", createSubject);
