import { defineConformanceSuite } from "../src/index.js";
import { memorySubject } from "./memory-subject.js";

defineConformanceSuite({ quick: !process.env.STRANDWORK_LONG, name: "memory", subject: memorySubject });
