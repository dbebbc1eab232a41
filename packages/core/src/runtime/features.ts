import type { Backend } from "../backend/backend.js";
import { UnsupportedError } from "../errors.js";

const features = {
  activity: "activity counts",
  createSingleton: "singletons and enqueue limits",
  createSync: "enqueueSync",
  transact: "transactions",
  settleIn: "ctx.completeIn",
  locks: "locks",
  schedules: "schedules",
  pipelines: "pipelines",
  inbox: "the inbox",
} as const;

export function requireFeature<Part extends keyof typeof features>(
  backend: Backend,
  part: Part,
): asserts backend is Backend & Required<Pick<Backend, Part>> {
  if (backend[part] === undefined) {
    throw new UnsupportedError(features[part], `The ${backend.name} backend does not support ${features[part]}`);
  }
}
