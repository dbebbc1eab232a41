import { getHeapStatistics } from "node:v8";
import { Failure } from "../failure.js";
import type { Line } from "./lines.js";

export interface Size {
  lines: number;
  bytes: number;
}

export const batchBytes = 2 ** 24;

const bytesForEachJob = 1200;
/** V8 counts its young generation in the limit, and nothing that lasts can stay there. */
const youngGeneration = 48 * 2 ** 20;

/** Refuses a batch that V8 would abort on. It holds each line twice: as it was read, and as it is stored. */
export function checkFitsInHeap(total: Size, most: Size): void {
  const share = Math.min(1, most.lines / total.lines, most.bytes / total.bytes);
  const needed = share * (2 * total.bytes + bytesForEachJob * total.lines);
  if (needed < getHeapStatistics().heap_size_limit - youngGeneration) return;
  const megabytes = Math.ceil(needed / 2 ** 20);
  throw new Failure(`One transaction would need about ${megabytes} MB, which is more than Node's heap has`, [
    `Use a smaller --batch-size and no --atomic, or set NODE_OPTIONS=--max-old-space-size=${2 * megabytes}.`,
  ]);
}

/** Groups that end at `most.lines`, or once they pass `most.bytes`. */
export async function* batches(portions: AsyncIterable<Line[]>, most: Size) {
  let batch: Line[] = [];
  let bytes = 0;
  for await (const portion of portions) {
    for (const line of portion) {
      bytes += line.bytes.length;
      if (batch.push(line) < most.lines && bytes < most.bytes) continue;
      yield batch;
      batch = [];
      bytes = 0;
    }
  }
  if (batch.length) yield batch;
}
