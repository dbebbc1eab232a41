import { createSubject } from "@strandwork/adapter-mysql/conformance";
import { defineSuiteOn } from "./on-database.js";

defineSuiteOn("mariadb", createSubject);
