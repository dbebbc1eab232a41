import { createSubject } from "@strandwork/adapter-mysql/conformance";
import { defineSuiteOn } from "./released-suite.js";

defineSuiteOn("mysql", createSubject);
