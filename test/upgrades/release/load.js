import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { builds } from "./unpack.js";

/** What `strandwork` exports in the "released" or the "current" version, and `connect(url)` for a client of it. */
export async function loadVersion(version) {
  const load = (path) => import(pathToFileURL(join(builds[version], path)).href);
  const [strandwork, { backendFor }] = await Promise.all([load("entries/index.js"), load("examples/backend.js")]);
  return {
    ...strandwork,
    backendFor,
    connect: (url, options) => strandwork.createClient({ backend: backendFor(url), ...options }),
  };
}
