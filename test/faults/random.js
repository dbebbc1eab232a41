import { createHash } from "node:crypto";

/** Numbers that depend only on `seed` and `stream`, so that the load and the faults do not disturb each other's. */
export function seeded(seed, stream) {
  let drawn = 0;
  const fraction = () => createHash("sha256").update(`${seed}:${stream}:${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (n) => Math.floor(fraction() * n);
  return {
    below,
    chance: (p) => fraction() < p,
    pick: (list) => list[below(list.length)],
    shuffled: (list) =>
      list
        .map((item) => ({ item, rank: fraction() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
  };
}
