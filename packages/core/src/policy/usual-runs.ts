/** Fewer runs say too little of how long a job takes. */
export const fewestRuns = 5;

/** With each later run, a long one counts for this much of what it did. */
const fading = 0.99;

/** For each name, about the longest of its last hundred runs that ended well. */
export class UsualRuns {
  readonly #byName = new Map<string, { runs: number; duration: number }>();

  note(name: string, duration: number): void {
    const usual = this.#byName.get(name);
    if (!usual) return void this.#byName.set(name, { runs: 1, duration });
    if (usual.runs < fewestRuns) usual.runs++;
    usual.duration = Math.max(duration, usual.duration * fading);
  }

  list(): { name: string; duration: number }[] {
    return [...this.#byName]
      .filter(([, { runs }]) => runs === fewestRuns)
      .map(([name, { duration }]) => ({ name, duration: Math.ceil(duration) }));
  }
}
