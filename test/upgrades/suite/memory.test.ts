import { join } from "node:path";
import { releasedPrograms } from "../release/unpack.js";
import { defineConformanceSuite } from "./released-suite.js";

const { memorySubject } = await import(join(releasedPrograms, "conformance-tests/test/memory-subject.ts"));

defineConformanceSuite({ name: "the release's suite in memory", subject: memorySubject });
