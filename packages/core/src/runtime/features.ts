import type { Backend } from "../backend/backend.js";
import { UnsupportedError } from "../errors.js";

/** What a database may lack. */
const features = {
  createSync: "enqueueSync",
  transact: "transactions",
  operations: "actions on jobs and pipelines in a transaction",
  settleIn: "ctx.completeIn",
} as const;

export const unsupported = (backend: Backend, part: keyof typeof features) =>
  new UnsupportedError(features[part], `The ${backend.name} backend does not support ${features[part]}`);

export function requireFeature<Part extends keyof typeof features>(
  backend: Backend,
  part: Part,
): asserts backend is Backend & Required<Pick<Backend, Part>> {
  if (backend[part] === undefined) throw unsupported(backend, part);
}
