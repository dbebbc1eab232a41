import type { Claim, NewJob } from "../backend/job.js";
import type { PipelineRecord, Sequel } from "../backend/pipelines.js";
import { PermanentError } from "../errors.js";
import type { ParsedJob } from "../job/define.js";
import { hasComputedKey } from "../job/keys.js";
import { buildJob, validatePayload } from "../job/prepare.js";
import type { Cursor } from "../policy/cursor.js";
import { reservedPrefix } from "../policy/defaults.js";
import { doneTopic, outputTopic } from "../policy/pipeline.js";
import { synchronous } from "../support/callbacks.js";
import { type Flow, wait } from "../support/flow.js";
import { decode, encodeResult } from "../support/json.js";
import type { Node, Plan } from "./define.js";

/** For what another attempt would only repeat. */
export const permanently = (error: unknown) =>
  new PermanentError(error instanceof Error ? error.message : String(error), { cause: error });

const chunkElements = 1000;
const chunkBytes = 2 ** 20;

/** Cuts an expand's elements into records of a bounded size. */
export class Chunker {
  width = 0;
  count = 0;
  #elements: string[] = [];
  #bytes = 0;

  constructor(
    /** Has the claim's token in it, so that what an earlier attempt left behind is never read. */
    readonly topic: string,
    private readonly maxBytes: number,
  ) {}

  /** Gives the records that these elements fill. */
  *add(elements: unknown): Generator<PipelineRecord> {
    if (!Array.isArray(elements)) {
      throw new PermanentError(
        "The step before an expand must return an array, or yield arrays from an async generator",
      );
    }
    for (const element of elements) {
      if (this.#elements.length >= chunkElements || this.#bytes >= chunkBytes) yield this.cut();
      const text = this.#encode(element);
      this.#elements.push(text);
      this.#bytes += text.length;
    }
  }

  #encode(element: unknown): string {
    try {
      return encodeResult(element, this.maxBytes, `result[${this.width++}]`);
    } catch (error) {
      throw permanently(error);
    }
  }

  get rest(): string[] {
    return this.#elements;
  }

  cut(): PipelineRecord {
    const value = JSON.stringify(this.#elements);
    this.#elements = [];
    this.#bytes = 0;
    return { topic: this.topic, position: String(this.count++), pipelineStep: null, value };
  }
}

export function inPipeline(
  plan: Plan,
  job: NewJob,
  pipelineStep: number | null,
  at: Omit<Cursor, "pipeline" | "shape">,
): NewJob {
  const cursor: Cursor = { pipeline: plan.name, shape: plan.shape, ...at };
  if (plan.waits) cursor.waits = true;
  return {
    ...job,
    route: plan.route,
    pipelineStep,
    settings: { ...job.settings, cursor: JSON.stringify(cursor) },
  };
}

/** Works out what follows from one claimed job of a pipeline. */
export class SequelBuilder {
  readonly sequel: Sequel;

  constructor(
    private readonly plan: Plan,
    private readonly claim: Claim,
    private readonly maxBytes: number,
  ) {
    this.sequel = { pipelineId: claim.pipelineId as string, records: [], jobs: [] };
  }

  /** A step has given `result`. Before an expand, that is a `Chunker` holding its elements. */
  *afterStep({ node: index, path }: Cursor, result: unknown): Flow<void> {
    const next = this.plan.nodes[index + 1];
    const record: PipelineRecord = {
      topic: doneTopic,
      position: this.claim.id,
      pipelineStep: this.claim.pipelineStep,
      value: null,
    };
    this.sequel.records.push(record);
    if (result instanceof Chunker) return yield* this.#expand(index + 1, path, result);
    // Branches that are never closed have no one result to be the pipeline's output.
    if (!next && path.length) return;
    const text = encodeResult(result, this.maxBytes);
    if (!next) {
      Object.assign(record, { topic: outputTopic, position: "0", value: text });
    } else if (next.kind === "collapse" || next.kind === "combine") {
      const topic = topicOf(next.closes as number, path.slice(0, -1));
      Object.assign(record, { topic, position: String(path.at(-1)), value: text });
    } else if (next.kind === "divide") {
      for (const branch of next.jobs.keys()) yield* this.addStep(index + 1, branch, [...path, branch], text);
      this.#awaitBranches(index + 1, path, next.jobs.length);
    } else {
      yield* this.addStep(index + 1, next.kind === "divert" ? routeOf(next, result) : 0, path, text);
    }
  }

  *addStep(index: number, branch: number, path: number[], text: string): Flow<void> {
    try {
      yield* this.addKeyedStep(index, branch, path, text);
    } catch {
      // The fault is this branch's. It must fail neither the step that has succeeded nor the branch's siblings.
      const node = this.plan.nodes[index] as Node;
      const { name, version, queue, priority, tag } = node.jobs[branch] as ParsedJob;
      const job = buildJob({ name, version, queue, priority, tag }, {}, text, undefined);
      this.sequel.jobs.push(this.#inPipeline(job, node.firstStep + branch, { node: index, path, unkeyed: true }));
    }
  }

  /** Throws if the job computes a key and cannot do so for this payload. */
  *addKeyedStep(index: number, branch: number, path: number[], text: string): Flow<void> {
    const node = this.plan.nodes[index] as Node;
    const spec = node.jobs[branch] as ParsedJob;
    const payload = hasComputedKey(spec) ? yield* wait(validatePayload(spec, decode(text))) : undefined;
    this.sequel.jobs.push(
      this.#inPipeline(buildJob(spec, {}, text, payload), node.firstStep + branch, { node: index, path }),
    );
  }

  /** Opens the branches of one chunk, and leaves the next chunk to another job, so that no write is large. */
  *spread({ node, path }: Cursor, spread: NonNullable<Cursor["spread"]>, elements: string[]): Flow<void> {
    const rest = { ...spread, chunk: spread.chunk + 1, offset: spread.offset + elements.length };
    if (rest.chunk < rest.chunks) this.sequel.jobs.push(this.#errand("spread", { node, path, spread: rest }));
    for (const [i, text] of elements.entries()) yield* this.addStep(node, 0, [...path, spread.offset + i], text);
  }

  *#expand(node: number, path: number[], chunker: Chunker): Flow<void> {
    if (chunker.count === 0) {
      for (const [i, text] of chunker.rest.entries()) yield* this.addStep(node, 0, [...path, i], text);
    } else {
      this.sequel.records.push(chunker.cut());
      const spread = { topic: chunker.topic, chunk: 0, chunks: chunker.count, offset: 0 };
      this.sequel.jobs.push(this.#errand("spread", { node, path, spread }));
    }
    this.#awaitBranches(node, path, chunker.width);
  }

  #awaitBranches(opener: number, path: number[], width: number) {
    const index = this.plan.nodes.findIndex((node) => node.closes === opener);
    const closer = this.plan.nodes[index];
    if (!closer) return;
    const topic = topicOf(opener, path);
    const at = { node: index, path, gather: { topic, width } };
    // A closer's payload and keys are not known yet, so an errand collects the results and then enqueues it.
    const job = closer.stream
      ? this.#inPipeline(buildJob(closer.jobs[0] as ParsedJob, {}, "", undefined), closer.firstStep, at)
      : this.#errand("gather", at);
    if (width === 0) this.sequel.jobs.push(job);
    else this.sequel.fanIn = { pipelineId: this.sequel.pipelineId, topic, width, arrived: 0, job };
  }

  /** A job of the pipeline's own. It goes to the queue of the step that it prepares, which some worker must serve. */
  #errand(kind: string, at: Omit<Cursor, "pipeline" | "shape">): NewJob {
    const { queue, priority } = (this.plan.nodes[at.node] as Node).jobs[0] as ParsedJob;
    return this.#inPipeline(
      buildJob({ name: `${reservedPrefix}${kind}`, queue, priority }, {}, "", undefined),
      null,
      at,
    );
  }

  #inPipeline(job: NewJob, pipelineStep: number | null, at: Omit<Cursor, "pipeline" | "shape">): NewJob {
    const next = inPipeline(this.plan, job, pipelineStep, at);
    next.pipelineId = this.sequel.pipelineId;
    if (this.claim.settings.trace) next.settings.trace = this.claim.settings.trace;
    return next;
  }
}

const topicOf = (opener: number, path: number[]) => `${opener}:${path.join(".")}`;

function routeOf({ by, routes = [], jobs }: Node, result: unknown): number {
  const choice = by ? synchronous("divert.by", by(result)) : result;
  if (typeof choice === "object" && choice !== null) {
    throw new PermanentError("A divert cannot pick a route by an object; give it by: (result) => a route's name");
  }
  const route = routes.indexOf(String(choice));
  if (route >= 0) return route;
  if (jobs.length > routes.length) return routes.length;
  throw new PermanentError(`The divert has no route ${JSON.stringify(String(choice))}, and no otherwise`);
}
