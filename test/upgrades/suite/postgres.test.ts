import { createSubject } from "@strandwork/adapter-postgres/conformance";
import { defineSuiteOn } from "./released-suite.js";

defineSuiteOn("postgres", createSubject);
