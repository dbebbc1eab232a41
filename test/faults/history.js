import { readEffects } from "./effects.js";
import { readJournals } from "./journal.js";

async function all(list) {
  const items = [];
  for (let page; !page || page.length; items.push(...page)) page = await list({ limit: 1000, after: items.at(-1)?.id });
  return items;
}

/** What the journals say happened, and what the database holds at the end. Plain data, for the checker. */
export async function readHistory(client, url, folder) {
  const events = await readJournals(folder);
  const ofType = (type) => events.filter((event) => event.type === type);
  const jobs = await all((page) => client.jobs.list({}, page));
  const pipelines = await all((page) => client.pipelines.list({}, page));
  const undoable = [];
  for (const { id } of jobs.filter(({ name }) => name === "order")) {
    const steps = (await client.jobs.steps(id)).filter((step) => step.undoable && step.state === "completed");
    undoable.push(...steps.map(({ name, result }) => ({ id, step: name, result })));
  }
  return {
    enqueues: ofType("enqueued"),
    claims: ofType("claimed").flatMap(({ sent, received, claims }) =>
      claims.map(([id, token]) => ({ id, token, sent, received })),
    ),
    writes: ofType("wrote").flatMap(({ sent, writes }) =>
      writes.map(([id, token, kind, accepted]) => ({ id, token, kind, accepted, sent })),
    ),
    starts: ofType("started"),
    vouchers: ofType("alive"),
    stepWork: ofType("worked"),
    stepResults: ofType("given"),
    undoable,
    undoWork: ofType("undid"),
    cancels: ofType("cancelled"),
    returns: ofType("returned"),
    faults: ofType("fault"),
    deaths: ofType("died"),
    errors: ofType("error"),
    jobs: jobs.map(({ id, name, payload, state, result, errors, supersededBy, pipelineId }) => {
      return {
        id,
        name,
        n: (payload?.payload ?? payload)?.n,
        state,
        result,
        error: errors.at(-1)?.name,
        supersededBy,
        pipelineId,
      };
    }),
    pipelines: pipelines.map(({ id, status, output }) => ({ id, status, output })),
    effects: await readEffects(url),
  };
}
