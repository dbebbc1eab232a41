import { backlog } from "./backlog.js";
import { conditions, versus } from "./compared.js";
import { cost } from "./cost.js";
import { features } from "./features.js";
import { growth } from "./growth.js";
import { isolation } from "./isolated.js";
import { long } from "./long.js";
import { steps } from "./steps.js";

/**
 * A workload has `run(bench, openAnother)`, which gives its metrics. `compared`: the peers run it too. `against`: only these do. `keyed`: its jobs have
 * keys. `databases`: it runs only on those. `runs`: how many times by default.
 */
export const groups = { versus, conditions, isolation, steps, features, backlog, cost, growth, long };

export const workloads = Object.assign({}, ...Object.values(groups));
