import type { Page } from "../view.js";
import { job } from "./job.js";
import { jobs } from "./jobs.js";
import { keys } from "./keys.js";
import { locks } from "./locks.js";
import { overview } from "./overview.js";
import { pipeline } from "./pipeline.js";
import { pipelines } from "./pipelines.js";
import { schedules } from "./schedules.js";
import { tags } from "./tags.js";
import { tenants } from "./tenants.js";
import { workers } from "./workers.js";

export const pages: Record<string, Page> = {
  "/": overview,
  "/jobs": jobs,
  "/jobs/:id": job,
  "/job": job,
  "/pipelines": pipelines,
  "/pipelines/:id": pipeline,
  "/schedules": schedules,
  "/keys": keys,
  "/tenants": tenants,
  "/tags": tags,
  "/workers": workers,
  "/locks": locks,
};
