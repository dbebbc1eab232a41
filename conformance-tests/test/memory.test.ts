import { defineConformanceSuite } from "../src/index.js";
import { memorySubject } from "./memory-subject.js";

defineConformanceSuite({ name: "memory", subject: memorySubject });
