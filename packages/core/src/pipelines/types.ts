// biome-ignore-all lint/suspicious/noExplicitAny: a step's payload type is invariant and plays no part in fitting steps
import type { AnyJob, JobDefinition } from "../job/define.js";
import type { Duration } from "../support/input.js";

/** The payload of an `onHalt` job. */
export interface PipelineHalt {
  id: string;
  name: string;
  run: number;
  reason: string;
  /** Present if no step is at fault: no worker had the definition that the run began with. */
  code?: "unknown_shape";
}

export interface PipelineOptions {
  /** Enqueued once for each run that halts. */
  onHalt?: JobDefinition<any, any, PipelineHalt>;
  /** What becomes of a run whose steps no live worker has in the same shape. Default `"wait"`. */
  onUnknownShape?: "halt" | "wait";
  /** How long to keep a completed or cancelled pipeline; `true` is for good. Default 7 days. */
  keepFinished?: Duration | true;
  /** How long to keep a halted one. Default: until it is revived or cancelled. */
  keepHalted?: Duration;
}

/** A job that accepts `Input`. */
type Step<Input, Result = any> = JobDefinition<any, Result, Input>;
type ResultOf<Job> = Job extends JobDefinition<any, infer Result, any> ? Result : never;
type ElementOf<Value> = Value extends readonly (infer E)[]
  ? E
  : Value extends AsyncIterable<readonly (infer E)[]>
    ? E
    : never;
type Expandable = readonly unknown[] | AsyncIterable<readonly unknown[]>;

/** The openers that are not yet closed, innermost first. A divide is the results of its branches. */
type Open = ("expand" | "divert" | { divide: unknown[] })[];

/** After a step that every branch runs, every branch has that step's result. */
type AfterStep<Stack extends Open, Result> = Stack extends [
  { divide: infer Branches extends unknown[] },
  ...infer Rest extends Open,
]
  ? [{ divide: Every<Branches, Result> }, ...Rest]
  : Stack;
type Every<Branches extends unknown[], Result> = { [I in keyof Branches]: Result };
type Rest<Stack extends Open> = Stack extends [unknown, ...infer Outer extends Open] ? Outer : [];
type Closed<Input, Stack extends Open, Result> = PipelineDefinition<Input, Result, AfterStep<Rest<Stack>, Result>>;
type Inside<Stack extends Open, Opener, Job> = Stack extends [Opener, ...Open] ? Job : never;
type Divided<Stack extends Open> = Stack extends [{ divide: infer Branches }, ...Open] ? Branches : never;

declare const types: unique symbol;

/** Each method gives a new definition, and leaves this one as it was. */
export interface PipelineDefinition<Input = unknown, Out = unknown, Stack extends Open = []> {
  readonly name: string;
  readonly [types]?: { input: Input; output: Out; open: Stack };

  /** Runs `job` on the result so far. */
  chain<Result>(job: Step<Out, Result>): PipelineDefinition<Input, Result, AfterStep<Stack, Result>>;

  /** Opens a branch for each element of the result, which is an array or an async iterable of arrays. */
  expand<Result>(
    job: [Out] extends [Expandable] ? Step<ElementOf<Out>, Result> : never,
  ): PipelineDefinition<Input, Result, ["expand", ...Stack]>;

  /** Closes an `expand`. `job` gets the branches' results in element order: as a stream of any length, with `stream`. */
  collapse<Result>(job: Inside<Stack, "expand", Step<Out[], Result>>): Closed<Input, Stack, Result>;
  collapse<Result>(
    job: Inside<Stack, "expand", Step<AsyncIterable<Out>, Result>>,
    options: { stream: true },
  ): Closed<Input, Stack, Result>;

  /** Gives the same result to each job. */
  divide<const Jobs extends readonly Step<Out>[]>(
    jobs: Jobs,
  ): PipelineDefinition<
    Input,
    ResultOf<Jobs[number]>,
    [{ divide: { -readonly [I in keyof Jobs]: ResultOf<Jobs[I]> } }, ...Stack]
  >;

  /** Closes a `divide`. `job` gets the branches' results in declared order. */
  combine<Result>(job: Inside<Stack, { divide: unknown }, Step<Divided<Stack>, Result>>): Closed<Input, Stack, Result>;

  /** Gives the result to one job: the route named by `by(result)`, or by the result itself, or else `otherwise`. */
  divert<Routes extends Record<string, Step<Out>>, Otherwise extends Step<Out> = never>(choice: {
    by?: (result: Out) => string | number | boolean;
    routes: Routes;
    otherwise?: Otherwise;
  }): PipelineDefinition<Input, ResultOf<Routes[keyof Routes] | Otherwise>, ["divert", ...Stack]>;

  /** Closes a `divert`. `job` gets the result of the route that was taken. */
  converge<Result>(job: Inside<Stack, "divert", Step<Out, Result>>): Closed<Input, Stack, Result>;
}

export interface PipelineStart {
  start<Job extends AnyJob>(
    job: Job,
  ): Job extends JobDefinition<any, infer Result, infer Input> ? PipelineDefinition<Input, Result> : never;
}

/** What is needed to start a pipeline or to run it. */
export interface AnyPipeline<Input = any> {
  readonly name: string;
  readonly [types]?: { input: Input };
}
