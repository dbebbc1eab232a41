import { createHash } from "node:crypto";
import { z } from "zod";
import { ValidationError } from "../errors.js";
import { type ParsedJob, specOf } from "../job/define.js";
import { hasComputedKey } from "../job/keys.js";
import { guardOf } from "../job/unguarded.js";
import { reservedPrefix } from "../policy/defaults.js";
import { routeOf } from "../policy/versions.js";
import { callback, duration, key, parse } from "../support/input.js";
import type { PipelineOptions, PipelineStart } from "./types.js";

const closers = { collapse: "expand", combine: "divide", converge: "divert" } as const;

export type StepKind = "start" | "chain" | keyof typeof closers | (typeof closers)[keyof typeof closers];

/** One call of the builder. Only `divide` and `divert` have several jobs. */
export interface Node {
  kind: StepKind;
  jobs: ParsedJob[];
  /** The number of its first job among all the pipeline's steps. */
  firstStep: number;
  /** Indexes of the openers that enclose its jobs, outermost first. */
  open: number[];
  /** The index of the opener that it closes. */
  closes?: number;
  stream?: boolean;
  /** A divert's routes, in the order of its jobs. A job beyond them is `otherwise`. */
  routes?: string[];
  by?: (result: unknown) => unknown;
}

export interface Plan {
  name: string;
  route: string;
  nodes: Node[];
  /** Equal for definitions that a running pipeline cannot tell apart. */
  shape: string;
  onHalt: ParsedJob | undefined;
  /** A run whose shape no worker has waits for one, and does not halt. */
  waits: boolean;
  keep: number | null;
  keepHalted: number | null;
}

const planKey = Symbol.for("strandwork.pipeline");
const deepest = 16;

export function planOf(pipeline: unknown, field = "pipeline"): Plan {
  const plan = (pipeline as { [planKey]?: Plan } | null)?.[planKey];
  if (!plan) throw new ValidationError(field, "expected a pipeline made by definePipeline(name).start(job)");
  return plan;
}

/** A step that was dropped or rejected would leave the steps after it with nothing to wait for. */
function unguarded(job: unknown, field: string): ParsedJob {
  const spec = specOf(job, field);
  const guard = guardOf(spec);
  if (guard) throw new ValidationError(field, `${spec.name} has ${guard}, which a pipeline's job cannot have`);
  return spec;
}

function extended(plan: Plan, kind: StepKind, definitions: unknown[], extra?: Partial<Node>) {
  const jobs = definitions.map((job) => unguarded(job, kind));
  if (!jobs.length) throw new ValidationError(kind, "needs at least one job");
  const batch = jobs.find((job) => job.batch);
  if (batch) throw new ValidationError(kind, `${batch.name} is a batch job, which cannot be a step`);
  if (extra?.stream && jobs.some((job) => job.schema || hasComputedKey(job))) {
    throw new ValidationError(
      kind,
      "a step that reads a stream can have no schema, and no key computed from its payload",
    );
  }
  const last = plan.nodes.at(-1);
  const node: Node = {
    kind,
    jobs,
    firstStep: last ? last.firstStep + last.jobs.length : 0,
    open: [...(last?.open ?? [])],
    ...extra,
  };
  if (kind in closers) {
    const opener = closers[kind as keyof typeof closers];
    node.closes = node.open.pop();
    const innermost = plan.nodes[node.closes ?? -1]?.kind;
    if (innermost !== opener) {
      throw new ValidationError(
        kind,
        `has no ${opener} to close${innermost ? `: the innermost open step is a ${innermost}` : ""}`,
      );
    }
  } else if (kind !== "start" && kind !== "chain" && node.open.push(plan.nodes.length) > deepest) {
    throw new ValidationError(kind, `nests deeper than the limit of ${deepest}`);
  }
  const nodes = [...plan.nodes, node];
  const outline = nodes.map(({ kind, jobs, routes, stream }) => [kind, jobs.map(routeOf), routes, stream]);
  const shape = createHash("sha256").update(JSON.stringify(outline)).digest("base64url").slice(0, 12);
  return builder({ ...plan, nodes, shape });
}

const divertOptions = z.strictObject({
  by: callback<(result: unknown) => unknown>().optional(),
  routes: z.record(z.string(), z.unknown()),
  otherwise: z.unknown().optional(),
});

function builder(plan: Plan): object {
  const single = (kind: StepKind) => (job: unknown) => extended(plan, kind, [job]);
  return Object.freeze({
    name: plan.name,
    [planKey]: plan,
    chain: single("chain"),
    expand: single("expand"),
    combine: single("combine"),
    converge: single("converge"),
    collapse(job: unknown, options: unknown = {}) {
      const { stream } = parse(z.strictObject({ stream: z.boolean().optional() }), options);
      return extended(plan, "collapse", [job], { stream: stream || undefined });
    },
    divide: (jobs: unknown) => extended(plan, "divide", parse(z.array(z.unknown()), jobs, "divide")),
    divert(choice: unknown) {
      const { by, routes, otherwise } = parse(divertOptions, choice, "divert");
      const jobs = [...Object.values(routes), ...(otherwise === undefined ? [] : [otherwise])];
      return extended(plan, "divert", jobs, { by, routes: Object.keys(routes) });
    },
  });
}

const longestName = 255 - reservedPrefix.length;
const pipelineName = key.refine(
  (name) => Buffer.byteLength(name) <= longestName,
  `is longer than the limit of ${longestName} bytes`,
);

const pipelineOptions = z.strictObject({
  onHalt: z.unknown().optional(),
  onUnknownShape: z.enum(["halt", "wait"]).default("wait"),
  keepFinished: z.unknown().default("7d"),
  keepHalted: duration.optional(),
});

export function definePipeline(name: string, options: PipelineOptions = {}): PipelineStart {
  const { onHalt, onUnknownShape, keepFinished, keepHalted = null } = parse(pipelineOptions, options);
  const plan: Plan = {
    name: parse(pipelineName, name, "name"),
    route: `${reservedPrefix}${name}`,
    nodes: [],
    shape: "",
    onHalt: onHalt === undefined ? undefined : unguarded(onHalt, "onHalt"),
    waits: onUnknownShape === "wait",
    keep: keepFinished === true ? null : parse(duration, keepFinished, "keepFinished"),
    keepHalted,
  };
  if (plan.onHalt && hasComputedKey(plan.onHalt))
    throw new ValidationError("onHalt", "cannot have a key computed from its payload");
  return { start: (job: unknown) => extended(plan, "start", [job]) } as PipelineStart;
}
