import type { LineGateStore } from "../../../backend/lines.js";
import { type Flow, wait } from "../../../support/flow.js";
import { isLined, isTenantKey, linePrefix } from "../../lines.js";
import { type Pass, passSize } from "../pass.js";
import { lineFor } from "./contender.js";
import { changesAfter } from "./record.js";
import { Round } from "./round.js";
import { type Resource, resourcesOf, Survey } from "./survey.js";
import { type Demand, Window, Windows } from "./windows.js";

/** Usually a slot or two have come free, so the first look is shallow however many lines wait. */
const depths = [4, 64, passSize];

const isLineName = (key: string) => key.startsWith(linePrefix) && !isTenantKey(key);

/** Adds the nudged lines, new ones included, and notes those whose last holder has gone. */
function* addNudged(pass: Pass, store: LineGateStore, survey: Survey, names: string[]): Flow<void> {
  if (!names.length) return;
  const known = (yield* wait(store.get(names))).map((line) => survey.add(line, line));
  const unknown = names.filter((name) => !survey.contenders.has(name));
  for (const job of unknown.length ? yield* wait(store.sample(unknown)) : [])
    if (isLined(job.settings)) survey.add(lineFor(job), undefined);
  const holding = known.filter(({ line }) => line.details.holding).map(({ line }) => line.name);
  for (const { key, admitted, running } of holding.length ? yield* wait(pass.store.usage(holding)) : []) {
    const details = survey.contenders.get(key)?.line.details;
    if (details) details.holding = admitted + running > 0;
  }
  yield* survey.addTenantKeys();
}

function* awaitedKeys(store: LineGateStore, keys: string[]): Flow<string[]> {
  if (!keys.length) return [];
  const turns = yield* wait(store.turns(keys, 1));
  const lines = yield* wait(store.inParties(keys, 1));
  return [...turns.map(({ place }) => place), ...lines.map(({ party }) => party as string)];
}

/** Gives the resources that may have more to give. */
function* runRound(
  pass: Pass,
  store: LineGateStore,
  survey: Survey,
  resources: Resource[],
  isLast: boolean,
): Flow<Resource[]> {
  yield* survey.read(resources);
  const state = yield* pass.lineState();
  const { lastTurn } = state;
  const round = new Round(survey, yield* pass.prospects(), state, isLast);
  round.run();
  for (const [window, admitted] of round.admitted) yield* window.arrange(store, admitted, pass.now);
  yield* pass.write(round.changes);
  const changes = changesAfter(round, survey.contenders.values());
  if (state.lastTurn !== lastTurn) changes.lastTurn = state.lastTurn;
  yield* wait(store.write(changes));
  state.inUse ||= changes.lines.length > 0;
  pass.otherChanges += changes.lines.length + changes.removedLines.length;
  return [...round.open];
}

/**
 * Admits the jobs that wait in lines, and those with one key that compete with them. `demands` are what the worker that
 * runs this pass could claim. Gives the nudged keys at which no line waits.
 */
export function* lineGate(pass: Pass, demands: Demand[]): Flow<string[]> {
  const nudged = pass.nudges.take("concurrency").filter((key) => !pass.recalling.has(key));
  const store = pass.store.lines;
  if (!nudged.length && !demands.length) return nudged;
  const names = nudged.filter(isLineName);
  const keys = nudged.filter((key) => !isLineName(key));
  const { inUse } = yield* pass.lineState();
  if (!inUse && !names.length) return keys;

  const windows = new Windows(store, demands, pass.now);
  let survey = new Survey(pass, store, windows, depths[0] as number);
  yield* addNudged(pass, store, survey, names);
  const served = new Set([...[...survey.contenders.values()].flatMap(resourcesOf), ...(yield* windows.demanded())]);
  for (const key of inUse
    ? yield* awaitedKeys(
        store,
        keys.filter((key) => !served.has(key)),
      )
    : [])
    served.add(key);

  let open = [...served];
  const changedBefore = pass.changed;
  for (const [i, depth] of depths.entries()) {
    if (!open.length || pass.changed - changedBefore >= passSize) break;
    if (i > 0) survey = new Survey(pass, store, windows, depth);
    open = yield* runRound(pass, store, survey, open, depth === passSize);
  }
  for (const resource of open) {
    // A window has no nudge of its own, but is looked at with any of its lines.
    const line = () => [...survey.contenders.values()].find(({ window }) => window === resource)?.line.name ?? null;
    pass.nudges.add("concurrency", resource instanceof Window ? line() : resource);
  }
  return keys.filter((key) => !served.has(key));
}
