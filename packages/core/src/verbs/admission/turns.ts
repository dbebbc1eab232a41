// Each turn at a window is kept again in `turn_routes`, once for each route that its party has a line on.
import type { LineChanges, LineFilter, LineGateStore, Turn } from "../../backend/lines.js";
import { windowPrefix } from "../../policy/lines.js";
import { groupBy } from "../../support/collections.js";
import type { Flow } from "../../support/flow.js";
import { type Db, driven } from "../db.js";

/** With more routes than this, it pays to ask first which of them have any turn. */
const fewRoutes = 8;

const suiting = (place: string | string[], { routes, minPriority, maxPriority }: LineFilter) => ({
  index: "by_route",
  where: { place, route: routes, priority: { gte: minPriority, lte: maxPriority } },
});

export const turnGates = (db: Db): Pick<LineGateStore, "turns" | "turnsFor" | "awaited"> => ({
  turns: driven((place, limit) => db.find("turns", { index: "by_place", where: { place }, per: "place", limit })),
  turnsFor: driven(function* (place, limit, filter) {
    const routes =
      filter.routes.length > fewRoutes
        ? [...(yield* db.having("turn_routes", "route", suiting(place, filter)))]
        : filter.routes;
    const rows = yield* db.find("turn_routes", { ...suiting(place, { ...filter, routes }), per: "route", limit });
    const turns = new Map(rows.map(({ route, ...turn }) => [turn.party, turn]));
    return [...turns.values()].sort((a, b) => a.priority - b.priority || a.turn - b.turn).slice(0, limit);
  }),
  awaited: driven(function* (places, filter) {
    return [...(yield* db.having("turn_routes", "place", suiting(places, filter)))];
  }),
});

const withLines = (db: Db, party: string[], route?: string) =>
  db.having("job_lines", "party", { index: "by_party", where: { party, route } });

/** Once the lines are written. */
export function* writeTurns(db: Db, changes: LineChanges): Flow<void> {
  const { leftParties, windowArrivals, windowDepartures } = changes;
  yield* db.put("turns", changes.turns);
  const known = new Map(
    [...changes.turns, ...(yield* db.lockKeys("turns", changes.newTurns))].map((turn) => [turn.party, turn]),
  );
  const staying = yield* withLines(db, leftParties);
  const gone = new Set(leftParties.filter((party) => !staying.has(party)));
  yield* db.delete("turns", { party: [...gone] });

  for (const [route, lines] of groupBy(windowDepartures, ({ route }) => route)) {
    const parties = [...new Set(lines.map(({ party }) => party as string))];
    const onRoute = yield* withLines(
      db,
      parties.filter((party) => !gone.has(party)),
      route,
    );
    yield* db.delete("turn_routes", { party: parties.filter((party) => !onRoute.has(party)), route });
  }

  const moved = changes.turns.flatMap(({ party, place }) =>
    place.startsWith(windowPrefix) && !gone.has(party) ? party : [],
  );
  const entries = [
    ...windowArrivals,
    ...(yield* db.find("turn_routes", { where: { party: moved }, fields: ["party", "route"] })),
  ];
  const unknown = [...new Set(entries.flatMap(({ party }) => (known.has(party as string) ? [] : (party as string))))];
  for (const turn of yield* db.find("turns", { where: { party: unknown } })) known.set(turn.party, turn);
  const rows = new Map(
    entries.map(({ party, route }) => [`${party} ${route}`, { ...(known.get(party as string) as Turn), route }]),
  );
  yield* db.put("turn_routes", [...rows.values()]);
}
