import {
  type Action,
  administerJob,
  compareIds,
  editJob,
  type Operations,
  retryOf,
  type SearchQuery,
} from "@strandwork/core/backend";
import { matching } from "./inspection.js";
import { cancel, revive } from "./pipelines.js";
import type { Tables } from "./tables.js";

/** There is no transaction, so each takes effect at once. */
export function operations(tables: Tables): Operations {
  const inOrder = (query: SearchQuery) => matching(tables, query).sort((a, b) => compareIds(a.id, b.id));
  const administer = (query: SearchQuery, action: Action) =>
    tables.changeAll(inOrder(query), (job) => administerJob(job, action, tables.now()));
  return {
    find: (id) => tables.jobs.get(id),
    administer,
    retry(query, afresh) {
      const ids = inOrder(query).map(({ id }) => id);
      return tables.retriable(ids, afresh).filter((job) => tables.retry(job, retryOf(job, tables.now(), afresh)))
        .length;
    },
    edit: (id, edit) => tables.changeAll(inOrder({ ids: [id] }), (job) => editJob(job, edit, tables.now())) > 0,
    cancelPipeline(pipelineId) {
      if (!cancel(tables, pipelineId)) return false;
      administer({ pipelineId }, { kind: "cancel" });
      return true;
    },
    revivePipeline: (id) => revive(tables, id),
  };
}
