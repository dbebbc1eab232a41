import { join } from "node:path";
import { defineExampleTests } from "./support/examples.js";
import { root } from "./support/run-script.js";

defineExampleTests(join(root, "examples"));
