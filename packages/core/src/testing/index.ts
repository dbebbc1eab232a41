export { type MemoryOptions, memory } from "./memory/backend.js";
export { type StoreSubjectOptions, storeSubject } from "./store-subject.js";
export type { OpenTransaction, Subject } from "./subject.js";
export { createTestClient, type TestClient, type TestClock } from "./test-client.js";
