import type { Page } from "../view.js";
import { job } from "./job.js";
import { jobEdit } from "./job-edit.js";
import { jobs } from "./jobs.js";
import { keys } from "./keys.js";
import { locks } from "./locks.js";
import { overview } from "./overview.js";
import { pipeline } from "./pipeline.js";
import { pipelines } from "./pipelines.js";
import { schedules } from "./schedules.js";
import { tags } from "./tags.js";
import { tenants } from "./tenants.js";
import { ofJob, ofPipeline } from "./whole-value.js";
import { workers } from "./workers.js";

export const pages: Record<string, Page> = {
  "/": overview,
  "/jobs": jobs,
  "/jobs/:id": job,
  "/jobs/:id/edit": jobEdit,
  "/jobs/:id/payload": ofJob("payload"),
  "/jobs/:id/result": ofJob("result"),
  "/jobs/:id/progress": ofJob("progress"),
  "/job": job,
  "/pipelines": pipelines,
  "/pipelines/:id": pipeline,
  "/pipelines/:id/input": ofPipeline("input"),
  "/pipelines/:id/output": ofPipeline("output"),
  "/schedules": schedules,
  "/keys": keys,
  "/tenants": tenants,
  "/tags": tags,
  "/workers": workers,
  "/locks": locks,
};
