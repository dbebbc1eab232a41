import { z } from "zod";
import { Jobs } from "../admin/jobs.js";
import { operationsOf } from "../admin/joined-actions.js";
import type { Stage } from "../backend/job.js";
import type { HaltCode, Pipeline, PipelineRun, PipelineStatus, PipelineStore } from "../backend/pipelines.js";
import { StrandworkError } from "../errors.js";
import type { ParsedJob } from "../job/define.js";
import { idempotencyFor } from "../job/keys.js";
import { type IdempotencyOptions, jobOptions } from "../job/options.js";
import { buildJob, prepareJob } from "../job/prepare.js";
import { isUnderWay } from "../policy/pipeline.js";
import { isClaimed, liveStages, unclaimedStages } from "../policy/stages.js";
import { joining } from "../producer/enclosing-transaction.js";
import type { PayloadAnd, TransactionOption } from "../producer/options.js";
import { txOptions } from "../producer/options.js";
import type { Producer } from "../producer/producer.js";
import type { Runtime } from "../runtime/runtime.js";
import { isThenable } from "../support/flow.js";
import { count, id as idSchema, key, parse } from "../support/input.js";
import { decode } from "../support/json.js";
import { dateOf, pollWithin, type WaitOptions, waitOptions, waitTimedOut } from "../support/time.js";
import { type Plan, planOf, type StepKind } from "./define.js";
import { inPipeline } from "./sequel.js";
import { Starter } from "./starter.js";
import type { AnyPipeline } from "./types.js";

export interface PipelineInfo {
  id: string;
  name: string;
  status: PipelineStatus;
  input: unknown;
  /** The last step's result, once it is completed. */
  output: unknown;
  /** Why it is halted. */
  reason: string | null;
  /** The kind of that reason. `unknown_shape` is no step's failure: no worker had the definition that it began with. */
  code: HaltCode | null;
  createdAt: Date;
  finishedAt: Date | null;
  /** Oldest first. Each `revive` adds one. */
  runs: {
    number: number;
    status: PipelineStatus;
    startedAt: Date | null;
    finishedAt: Date | null;
    reason: string | null;
  }[];
}

const stepStages = {
  pending: unclaimedStages,
  in_progress: liveStages.filter(isClaimed),
  failed: ["failed"],
  cancelled: ["cancelled"],
} satisfies Record<string, Stage[]>;

export interface StepInfo {
  /** The job's name. */
  name: string;
  /** The job's version, if that is above 1. */
  version?: number;
  kind: StepKind;
  /** Which call of the definition it comes from. The jobs of one `divide` or `divert` share it. */
  level: number;
  /** The route that leads to it, in a `divert`; `null` for `otherwise` and elsewhere. */
  route: string | null;
  counts: Record<keyof typeof stepStages | "completed", number>;
}

export interface PipelineDetails extends PipelineInfo {
  steps: StepInfo[];
}

export interface PipelineFilter {
  name?: string;
  status?: PipelineStatus;
}

export interface StartOptions extends TransactionOption {
  /** Within the window, another start of this pipeline with this key starts nothing, and gives the first one's id. */
  idempotency?: IdempotencyOptions & { key: string };
}

const startOptions = txOptions.extend({ idempotency: jobOptions.shape.idempotency });

const pipelineFilter = z.strictObject({
  name: key.optional(),
  status: z.enum(["pending", "in_progress", "completed", "halted", "cancelled"]).optional(),
});
const pageOptions = z.strictObject({ limit: count.max(1000).default(100), after: idSchema.optional() });

function runInfo({ number, status, startedAt, finishedAt, reason }: PipelineRun) {
  return { number, status, startedAt: dateOf(startedAt), finishedAt: dateOf(finishedAt), reason };
}

function pipelineInfo(pipeline: Pipeline): PipelineInfo {
  const { id, name, status, reason, haltCode: code } = pipeline;
  const times = { createdAt: new Date(pipeline.createdAt), finishedAt: dateOf(pipeline.finishedAt) };
  const runs = [...pipeline.earlierRuns, pipeline].map(runInfo);
  const values = { input: decode(pipeline.input), output: decode(pipeline.output) };
  return { id, name, status, ...values, reason, code, ...times, runs };
}

function storedPlan({ nodes, onHalt, keep, keepHalted }: Plan): Pipeline["plan"] {
  const steps = nodes.flatMap(({ kind, jobs, routes }, level) =>
    jobs.map(
      ({ name, version = 1 }, i): Omit<StepInfo, "counts"> => ({
        name,
        ...(version > 1 && { version }),
        kind,
        level,
        route: routes?.[i] ?? null,
      }),
    ),
  );
  return { steps, onHalt: onHalt ? buildJob(onHalt, {}, "", undefined) : null, keep, keepHalted };
}

export class Pipelines {
  readonly #runtime: Runtime;
  readonly #producer: Producer;
  #starter: Starter | undefined;

  /** @internal */
  constructor(runtime: Runtime, producer: Producer) {
    this.#runtime = runtime;
    this.#producer = producer;
  }

  get #store(): PipelineStore {
    return this.#runtime.backend.pipelines;
  }

  start<Input>(
    pipeline: AnyPipeline<Input>,
    ...[input, options]: PayloadAnd<NoInfer<Input>, StartOptions>
  ): Promise<{ id: string; outcome?: "inserted" | "dropped" }> {
    return joining(this.#runtime.backend, options, (given) => this.#start(pipeline, input, given));
  }

  async #start(pipeline: unknown, input: unknown, options: unknown): ReturnType<Pipelines["start"]> {
    this.#starter ??= new Starter(this.#store);
    const starter = this.#starter;
    const { maxPayloadBytes } = this.#runtime;
    const plan = planOf(pipeline);
    const { tx, ...once } = parse(startOptions, options ?? {});
    const steps = plan.nodes.flatMap((node) => node.jobs);
    const pending = prepareJob(steps[0] as ParsedJob, input, {}, maxPayloadBytes);
    const first = inPipeline(plan, isThenable(pending) ? await pending : pending, 0, { node: 0, path: [] });
    const row = { name: plan.name, plan: storedPlan(plan), input: first.payload };
    const idempotency = idempotencyFor("pipeline", { name: plan.name }, once, undefined);
    let token: string | undefined;
    // The telemetry takes a bare id for a pipeline's.
    const id = await this.#producer.submit([first], tx, async () => {
      const started = await starter.start({ pipeline: row, first, idempotency }, tx);
      token = started.token;
      return started.id;
    });
    return idempotency ? { id, outcome: token === idempotency.token ? "inserted" : "dropped" } : { id };
  }

  /** With how many jobs of each step are in each status. */
  async get(id: string): Promise<PipelineDetails | null> {
    const pipeline = await this.#find(id);
    return pipeline ? this.#details(pipeline) : null;
  }

  /** Resolves once it is completed, halted or cancelled. */
  async wait(id: string, options: WaitOptions = {}): Promise<PipelineDetails> {
    const { timeout, signal } = parse(waitOptions, options);
    const probe = async () => {
      const pipeline = await this.#find(id);
      if (!pipeline) throw new StrandworkError("not_found", `There is no pipeline ${id}`);
      return isUnderWay(pipeline) ? null : this.#details(pipeline);
    };
    const ended = await pollWithin(probe, timeout, signal);
    if (!ended) throw waitTimedOut(`Pipeline ${id}`);
    return ended;
  }

  /** Newest first. `after` is the id of the last one of the page before. */
  async list(filter: PipelineFilter = {}, options: { limit?: number; after?: string } = {}): Promise<PipelineInfo[]> {
    const { limit, after } = parse(pageOptions, options);
    return (await this.#store.list({ ...parse(pipelineFilter, filter, "filter"), limit, before: after })).map(
      pipelineInfo,
    );
  }

  /** Cancels its unfinished steps, running ones included. Says `false` if it was already completed or cancelled. */
  cancel(id: string, options: TransactionOption = {}): Promise<boolean> {
    return this.#change(id, options, "cancelPipeline", async () => {
      if (!(await this.#store.cancel(id))) return false;
      await new Jobs(this.#runtime).cancel({ pipelineId: id }, { tx: false });
      return true;
    });
  }

  /** Opens a new run, which redoes only what did not complete. Says `false` unless it was halted. */
  revive(id: string, options: TransactionOption = {}): Promise<boolean> {
    return this.#change(id, options, "revivePipeline", () => this.#store.revive(id));
  }

  #change(id: string, options: unknown, joined: "cancelPipeline" | "revivePipeline", alone: () => Promise<boolean>) {
    const { backend } = this.#runtime;
    return joining(backend, options, async (given) => {
      parse(idSchema, id, "id");
      const { tx } = parse(txOptions, given);
      return tx ? operationsOf(backend)[joined](id, tx) : alone();
    });
  }

  async #find(id: string) {
    return (await this.#store.list({ id: parse(idSchema, id, "id"), limit: 1 }))[0];
  }

  async #details(pipeline: Pipeline): Promise<PipelineDetails> {
    const steps = (pipeline.plan.steps as StepInfo[]).map((step) => ({
      ...step,
      counts: { pending: 0, in_progress: 0, completed: 0, failed: 0, cancelled: 0 },
    }));
    const note = (step: number, status: keyof StepInfo["counts"], n: number) => {
      (steps[step] as StepInfo).counts[status] = n;
    };
    for (const status of Object.keys(stepStages) as (keyof typeof stepStages)[]) {
      const query = { pipelineId: pipeline.id, stages: stepStages[status] };
      const groups = await this.#runtime.backend.groupJobs(query, "pipelineStep", { limit: steps.length });
      for (const group of groups) note(Number(group.value), status, group.count);
    }
    for (const group of await this.#store.countRecords(pipeline.id)) note(group.pipelineStep, "completed", group.count);
    return { ...pipelineInfo(pipeline), steps };
  }
}
