import { isDeepStrictEqual } from "node:util";
import type { Line, LineChanges, Stake } from "../../../backend/lines.js";
import { tenantKeyOf, windowOf } from "../../lines.js";
import { type Contender, insists, reservationsOf } from "./contender.js";
import { partyNameOf, type Round } from "./round.js";

/** Comes before every priority. */
const firstRank = -(2 ** 31);

function stakesOf(line: Line | undefined): Stake[] {
  if (!line) return [];
  const reserves = reservationsOf(line).length > 0;
  if (!reserves && !line.details.holding) return [];
  const places = line.details.keys.map(({ key }) => key);
  // A tenant's jobs are counted by their lines' names, so only a reservation needs a stake in its key.
  if (line.weight !== null) places.push(windowOf(line.queue), ...(reserves ? [tenantKeyOf(line.name)] : []));
  return places.map((place, i) => ({ name: `${line.name}:${i}`, place, line: line.name, reserves }));
}

/** The line as it is to be stored, or `undefined` if it has no job left to speak of. */
function settled(one: Contender): Line | undefined {
  const { line, head } = one;
  const { details } = line;
  if (head) Object.assign(line, { id: head.id, orderAt: head.orderAt });
  else if (!one.cutShort) Object.assign(details, { place: null, bounces: 0 });
  line.party = partyNameOf(line);
  line.rank = insists(line) ? firstRank : details.priority;
  return details.place !== null || details.holding ? line : undefined;
}

const isAtWindow = ({ queue, details }: Line) => details.place === windowOf(queue);

const same = (a: Line, b: Line) =>
  a.party === b.party &&
  a.id === b.id &&
  a.orderAt === b.orderAt &&
  a.details.bounces === b.details.bounces &&
  a.details.holding === b.details.holding &&
  isDeepStrictEqual(reservationsOf(a), reservationsOf(b));

/** What to store after a round. */
export function changesAfter(round: Round, contenders: Iterable<Contender>): LineChanges {
  const changes: LineChanges = {
    lines: [],
    turns: [],
    stakes: [],
    newTurns: [],
    removedLines: [],
    removedStakes: [],
    leftParties: [],
    windowArrivals: [],
    windowDepartures: [],
  };
  const occupied = new Set<string | null>();
  const left = new Set(round.parties.keys());
  for (const one of contenders) {
    const { stored } = one;
    const line = settled(one);
    if (line && line.party !== line.details.place && line.party !== stored?.party) round.giveTurn(line);
    if (stored?.party && stored.party !== stored.details.place) left.add(stored.party);
    if (line?.party !== stored?.party) {
      if (line && isAtWindow(line)) changes.windowArrivals.push(line);
      if (stored && isAtWindow(stored)) changes.windowDepartures.push(stored);
    }
    occupied.add(line?.party ?? null);
    if (!line && stored) changes.removedLines.push(stored.name);
    else if (line && !(stored && same(line, stored))) changes.lines.push(line);
    const [before, after] = [stakesOf(stored), stakesOf(line)];
    if (before[0]?.reserves === after[0]?.reserves) continue;
    changes.stakes.push(...after);
    changes.removedStakes.push(...before.slice(after.length).map(({ name }) => name));
  }
  for (const [name, { turn, known, served }] of round.parties) {
    if (served && (known || occupied.has(name))) changes.turns.push(turn);
    else if (!known && occupied.has(name)) changes.newTurns.push(turn);
  }
  changes.leftParties = [...left].filter((party) => !occupied.has(party));
  return changes;
}
