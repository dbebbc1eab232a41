import { isOutcomeOfWork, mostBytesRead, type StepStore, type StepWrite } from "@strandwork/core/internal";
import type { SqlStore } from "../store.js";

const fitOneStatement = (writes: StepWrite[]) =>
  writes.every(isOutcomeOfWork) && writes.reduce((sum, { value }) => sum + value.length, 0) <= mostBytesRead;

export const writingSteps =
  (usual: StepStore, { executor: { dialect }, runner }: SqlStore): StepStore["write"] =>
  async (writes) => {
    const { storeSteps } = dialect;
    const stored =
      storeSteps && fitOneStatement(writes) ? await runner.run("statement", (db) => storeSteps(db, writes)) : [];
    const rest = writes.filter((_, i) => !stored[i]);
    const general = rest.length ? await usual.write(rest) : [];
    let next = 0;
    return writes.map((_, i) => stored[i] ?? general[next++] ?? null);
  };
