import { vi } from "vitest";

/** Repeats `check` until it no longer throws. The limit is generous, since speed is not what is tested. */
export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000, interval: 25 });
