import { createSubject } from "@strandwork/adapter-sqlite/conformance";
import { defineSuiteOn } from "./released-suite.js";

defineSuiteOn("sqlite", createSubject);
