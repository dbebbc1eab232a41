import { join } from "node:path";
import { oneServer } from "../support/databases.js";
import { defineExampleTests } from "../support/examples.js";
import { releasedPrograms } from "./release/unpack.js";

// The release's examples, unchanged, on today's packages.
defineExampleTests(join(releasedPrograms, "examples"), oneServer);
