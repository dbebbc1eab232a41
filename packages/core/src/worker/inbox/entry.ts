import { z } from "zod";
import type { InboxEntry, InboxLimits, InboxRow } from "../../backend/inbox.js";
import type { NewJob } from "../../backend/job.js";
import { ValidationError } from "../../errors.js";
import type { ParsedJob } from "../../job/define.js";
import { describeFailure } from "../../job/failure.js";
import { inboxOptions, version as versionSchema } from "../../job/options.js";
import { buildJob, prepareJob } from "../../job/prepare.js";
import { isThenable } from "../../support/flow.js";
import { parse } from "../../support/input.js";
import { encode } from "../../support/json.js";
import { firstLoss } from "../../support/lossy-json.js";
import { pathText } from "../../support/path-text.js";
import { within } from "../../support/time.js";
import { clip } from "../../support/words.js";

/** In milliseconds. The rows behind wait meanwhile, so a schema that hangs must be given up on. */
export const schemaPatience = 5000;

const isoTime = z.iso
  .datetime({ offset: true, error: 'expected an ISO time with a zone, such as "2030-01-31T09:00:00Z"' })
  .transform((text) => new Date(text));

const namedVersion = z.looseObject({ version: versionSchema.nullish() });

function jsonOf(row: InboxRow, field: keyof InboxLimits, limits: InboxLimits): unknown {
  const column = row[field];
  if (!column) return undefined;
  if (column.bytes > limits[field]) {
    const problem = `is ${column.bytes} bytes long, and the limit is ${limits[field]}. Only its start was kept`;
    throw new ValidationError(field, problem);
  }
  // A driver puts this character, which takes three bytes, in the place of any that it cannot decode.
  if (column.text.includes("\uFFFD") && Buffer.byteLength(column.text) !== column.bytes)
    throw new ValidationError(field, "is not UTF-8 text");
  let value: unknown;
  try {
    value = JSON.parse(column.text);
  } catch (error) {
    throw new ValidationError(field, `is not JSON (${(error as Error).message})`);
  }
  const loss = firstLoss(column.text);
  if (loss) throw new ValidationError(field + clip(pathText(loss.path), 200), loss.problem);
  return value;
}

function optionsOf(row: InboxRow, limits: InboxLimits): z.output<typeof inboxOptions> {
  const given = jsonOf(row, "options", limits) ?? undefined;
  if (given === undefined) return {};
  const entries = Object.entries(parse(z.looseObject({}), given, "options")).map(([name, value]) => {
    // SQL has no other way to leave out a member of an object that it builds.
    if (value === null) return [name, undefined];
    return [name, name === "runAt" || name === "expiresAt" ? parse(isoTime, value, `options.${name}`) : value];
  });
  return parse(inboxOptions, Object.fromEntries(entries), "options");
}

function attempt<T>(make: () => T): T | undefined {
  try {
    return make();
  } catch {
    return undefined;
  }
}

/** As much of the job as can be made of a bad row. A payload that cannot be stored as it was meant is kept as a string. */
function salvage(spec: ParsedJob, row: InboxRow, limits: InboxLimits): NewJob {
  const payload = attempt(() => jsonOf(row, "payload", limits));
  const text =
    attempt(() => encode(payload, "payload", limits.payload)) || encode(row.payload?.text, "payload", Infinity);
  const options = attempt(() => optionsOf(row, limits)) ?? {};
  const { name, version, queue, tag, priority, keepFailed } = spec;
  const keyless = { name, version, queue, tag, priority, keepFailed };
  return (
    attempt(() => buildJob(spec, options, text, payload)) ??
    attempt(() => buildJob(keyless, options, text, payload)) ??
    buildJob(keyless, {}, text, payload)
  );
}

export interface RowEntry extends InboxEntry {
  /** The version that the row names, if it names one. */
  version?: number;
  /** This worker lacks that version, so the row is not for it to move. */
  foreign?: true;
}

/**
 * Does for a row what `enqueue` does for its arguments. It never rejects: a bad row gives an entry with a `problem`.
 * `specs` are the versions of its name, the highest first, which is the one for a row that names none.
 */
export async function entryFor(specs: ParsedJob[], row: InboxRow, limits: InboxLimits): Promise<RowEntry> {
  const highest = specs[0] as ParsedJob;
  // Read by itself, so that a row with another fault fails as a job of the right version.
  const version = row.options
    ? attempt(() => parse(namedVersion, jsonOf(row, "options", limits)).version ?? undefined)
    : undefined;
  const spec = version === undefined ? highest : specs.find((one) => (one.version ?? 1) === version);
  if (spec) return { ...(await entryUnder(spec, row, limits)), version };
  // Its keys are only guessed, to keep the later rows that share them from overtaking it.
  const problem = `No live worker has version ${version} of ${JSON.stringify(row.name)}.`;
  return { row, job: salvage(highest, row, limits), problem, misfit: true, version, foreign: true };
}

async function entryUnder(spec: ParsedJob, row: InboxRow, limits: InboxLimits): Promise<InboxEntry> {
  let wellFormed = false;
  try {
    const [payload, options] = [jsonOf(row, "payload", limits), optionsOf(row, limits)];
    wellFormed = true;
    const job = prepareJob(spec, payload, options, limits.payload);
    if (isThenable(job) && !(await within(schemaPatience, Promise.resolve(job))))
      throw new ValidationError("payload", `its schema did not answer within ${schemaPatience} ms`);
    return { row, job: await job };
  } catch (error) {
    const { name, message } = describeFailure(error);
    const problem = name === "ValidationError" ? message : `Its schema or a key function threw ${name}: ${message}`;
    return { row, job: salvage(spec, row, limits), problem, misfit: wellFormed };
  }
}
