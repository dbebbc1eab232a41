import type { ParsedJob } from "../../../job/define.js";
import type { HandlerAddress } from "../messages.js";

interface Loaded {
  handler(payload: unknown, context: unknown): unknown;
  /** Applies the module's schema, if it has one. */
  validate(payload: unknown): unknown;
}

const loaded = new Map<string, Loaded>();

export async function load({ module, export: name, schema }: HandlerAddress): Promise<Loaded> {
  const key = `${name} ${schema} ${module}`;
  const known = loaded.get(key);
  if (known) return known;
  const exported = await import(module);
  function find<T>(what: string, name: string, fits: (candidate: unknown) => boolean): T {
    // CommonJS exports arrive as the default one, and a compiler puts the source's own default inside those.
    const found = [exported[name], exported.default?.[name]].find(fits);
    if (!found) throw new Error(`It has no ${what} as its ${name === "default" ? name : JSON.stringify(name)} export`);
    return found;
  }
  const found: Loaded = {
    handler: find("function", name, (candidate) => typeof candidate === "function"),
    validate: (payload) => payload,
  };
  if (schema !== undefined) {
    const spec: ParsedJob = { name, schema: find("schema", schema, (candidate) => "~standard" in Object(candidate)) };
    const { validatePayload } = await import("../../../job/prepare.js");
    found.validate = (payload) => validatePayload(spec, payload);
  }
  loaded.set(key, found);
  return found;
}
