import type { Claim } from "../backend/job.js";
import type { PipelineRecord, PipelineStore } from "../backend/pipelines.js";
import { AbortedError, PermanentError, ValidationError } from "../errors.js";
import type { ParsedJob } from "../job/define.js";
import { type Completion, callIsolated, plainTask, type Task } from "../job/task.js";
import type { Cursor } from "../policy/cursor.js";
import { drive, type Flow, isAsyncIterable } from "../support/flow.js";
import { decode } from "../support/json.js";
import { CancelCheck } from "./cancel-check.js";
import type { Node, Plan } from "./define.js";
import { Chunker, permanently, SequelBuilder } from "./sequel.js";
import type { UnknownShapes } from "./unknown-shapes.js";

/** Reads in pages whose size follows that of the results, so that memory stays bounded. */
async function* results(store: PipelineStore, pipelineId: string, { topic, width }: NonNullable<Cursor["gather"]>) {
  for (let from = 0, size = 16; from < width; ) {
    const page = await store.read(pipelineId, topic, from, size);
    if (!page.length) throw new PermanentError("The results of this pipeline's branches have been removed");
    yield* page;
    from += page.length;
    const bytes = page.reduce((sum, text) => sum + text.length, 1);
    size = Math.max(1, Math.min(2000, size * 4, Math.floor((page.length * 2 ** 22) / bytes)));
  }
}

function errand(claim: Claim, run: (builder: SequelBuilder) => Promise<void>, builder: SequelBuilder): Task {
  return {
    spec: { name: claim.name },
    hidden: true,
    payload: () => undefined,
    run: () => run(builder),
    completion: () => ({ sequel: builder.sequel }),
  };
}

/** Makes the tasks for the jobs of a worker's pipelines. */
export class StepTasks {
  readonly #cancelCheck: CancelCheck;

  constructor(
    private readonly plans: Plan[],
    private readonly store: PipelineStore,
    private readonly maxBytes: number,
    private readonly unknownShapes: UnknownShapes,
  ) {
    this.#cancelCheck = new CancelCheck(store);
  }

  for(claim: Claim): Task {
    const task = this.#task(claim);
    let mayRun = false;
    return {
      ...task,
      // A step that ends after `cancel` still enqueues the next, which may be claimed before admission cancels it.
      payload: async () => {
        const unwinds = claim.settings.journal?.unwinding !== undefined;
        mayRun = unwinds || (await this.#cancelCheck.mayRun(claim.pipelineId as string));
        return task.payload(claim);
      },
      run: (payload, context) => (mayRun ? task.run(payload, context) : context.snooze("1s")),
    };
  }

  #task(claim: Claim): Task {
    const cursor: Cursor = JSON.parse(claim.settings.cursor as string);
    const plan = this.plans.find(({ name, shape }) => name === cursor.pipeline && shape === cursor.shape);
    if (!plan) {
      const decline = () => this.unknownShapes.decline(cursor, claim.queue);
      return { ...plainTask({ name: claim.name }, this.maxBytes), hidden: true, decline };
    }
    const builder = () => new SequelBuilder(plan, claim, this.maxBytes);
    if (cursor.unkeyed) return this.#addKeys(plan, claim, cursor, builder());
    if (claim.pipelineStep !== null) return this.#step(plan, claim, cursor, builder);
    return errand(
      claim,
      (into) => (cursor.spread ? this.#spread(into, cursor) : this.#gather(into, cursor)),
      builder(),
    );
  }

  /** It fails as its step would. A refused payload is retried, since another worker's schema may accept it. */
  #addKeys(plan: Plan, claim: Claim, { node, path }: Cursor, builder: SequelBuilder): Task {
    const { firstStep, jobs } = plan.nodes[node] as Node;
    const branch = (claim.pipelineStep as number) - firstStep;
    const { name, maxAttempts, backoff, deadLetter, onFailure, onPermanentFailure } = jobs[branch] as ParsedJob;
    async function run() {
      try {
        await drive(builder.addKeyedStep(node, branch, path, claim.payload));
      } catch (error) {
        throw error instanceof ValidationError && !error.field.startsWith("payload") ? permanently(error) : error;
      }
    }
    const spec = { name, maxAttempts, backoff, deadLetter, onFailure, onPermanentFailure };
    return { ...errand(claim, run, builder), spec };
  }

  async #spread(builder: SequelBuilder, cursor: Cursor) {
    const spread = cursor.spread as NonNullable<Cursor["spread"]>;
    const [chunk] = await this.store.read(builder.sequel.pipelineId, spread.topic, spread.chunk, 1);
    await drive(builder.spread(cursor, spread, JSON.parse(chunk as string)));
  }

  async #gather(builder: SequelBuilder, { node, path, gather }: Cursor) {
    const texts: string[] = [];
    let bytes = 1;
    for await (const text of results(this.store, builder.sequel.pipelineId, gather as NonNullable<Cursor["gather"]>)) {
      // An array has no `undefined`, so a branch that returned nothing is a null in it.
      texts.push(text || "null");
      bytes += Buffer.byteLength(text || "null") + 1;
      if (bytes > this.maxBytes) {
        const problem = `The results of ${gather?.width} branches are larger than the payload limit of ${this.maxBytes} bytes`;
        throw new PermanentError(`${problem}. Read them with collapse(job, { stream: true }).`);
      }
    }
    await drive(builder.addStep(node, 0, path, `[${texts.join(",")}]`));
  }

  #step(plan: Plan, claim: Claim, cursor: Cursor, newBuilder: () => SequelBuilder): Task {
    const { store, maxBytes } = this;
    const pipelineId = claim.pipelineId as string;
    const node = plan.nodes[cursor.node] as Node;
    const plain = plainTask(node.jobs[(claim.pipelineStep as number) - node.firstStep] as ParsedJob, maxBytes);
    const expands = plan.nodes[cursor.node + 1]?.kind === "expand";
    const newChunker = () => new Chunker(`elements:${claim.id}:${claim.token}`, maxBytes);

    async function* stream(gather: NonNullable<Cursor["gather"]>) {
      for await (const text of results(store, pipelineId, gather)) yield decode(text);
    }

    /** A generator's body runs only as it is read, so reading it is part of running the step. */
    async function storeChunks(chunks: AsyncIterable<unknown>, signal: AbortSignal): Promise<Chunker> {
      const chunker = newChunker();
      for await (const elements of chunks) {
        signal.throwIfAborted();
        for (const record of chunker.add(elements)) {
          if (!(await store.append(claim, pipelineId, record))) throw new AbortedError("claim_lost");
        }
      }
      return chunker;
    }

    function* completion(result: unknown): Flow<Completion> {
      const builder = newBuilder();
      let given = result;
      if (expands && !(result instanceof Chunker)) {
        const chunker = newChunker();
        const records: PipelineRecord[] = [...chunker.add(result)];
        builder.sequel.records.push(...records);
        given = chunker;
      }
      yield* builder.afterStep(cursor, given);
      return { ...plain.completion(claim, expands ? undefined : result), sequel: builder.sequel };
    }

    return {
      ...plain,
      payload: cursor.gather ? () => stream(cursor.gather as NonNullable<Cursor["gather"]>) : plain.payload,
      run: !expands
        ? plain.run
        : async (payload, context) => {
            const result = await (plain.spec.isolate
              ? context[callIsolated](payload, true)
              : plain.run(payload, context));
            return isAsyncIterable(result) ? storeChunks(result, context.signal) : result;
          },
      completion: (_, result) => drive(completion(result)),
    };
  }
}
