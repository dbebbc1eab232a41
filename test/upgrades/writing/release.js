import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** What `strandwork` exports in the built checkout at this path, and `connect(url)` for a client of it. */
export async function loadRelease(checkout) {
  const load = (path) => import(pathToFileURL(resolve(checkout, path)).href);
  const [strandwork, { backendFor }] = await Promise.all([load("entries/index.js"), load("examples/backend.js")]);
  return { ...strandwork, connect: (url) => strandwork.createClient({ backend: backendFor(url) }) };
}
