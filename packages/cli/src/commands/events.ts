import { parsePayload } from "@strandwork/core/internal";
import type { Command } from "commander";
import { duration } from "../arguments.js";
import { action, type Context } from "../context.js";
import { Failure, messageOf } from "../failure.js";
import { fields, section } from "../terminal/layout.js";
import { jsonLines, note } from "../terminal/output.js";
import { moment, quote, shellWord } from "../terminal/text.js";

function payloadOf(text: string | undefined): unknown {
  try {
    return text === undefined ? undefined : parsePayload(text);
  } catch (error) {
    throw new Failure(`The payload ${messageOf(error)}`);
  }
}

async function emit(
  { client, report }: Context,
  key: string,
  text: string | undefined,
  { keep }: { keep?: string | number },
) {
  const emitted = await client.events.emit(key, payloadOf(text), { keep });
  report(
    { key, emitted },
    emitted ? `Emitted event ${quote(key)}.` : `Event ${quote(key)} was emitted before, and the first one stands.`,
  );
  if (emitted) return;
  note(`To see it: strandwork events show ${shellWord(key)}`);
  process.exitCode = 1;
}

async function show({ client, report }: Context, key: string) {
  const [event, now] = await Promise.all([client.events.get(key), client.backend.now()]);
  if (!event) throw new Failure(`Event ${quote(key)} has not been emitted, or has expired.`);
  report(event, [
    ...fields({ Event: key, Emitted: moment(event.emittedAt, now), Expires: moment(event.expiresAt, now) }),
    ...section("Payload", jsonLines(event.payload)),
  ]);
}

export function addEvents(program: Command) {
  const events = program.command("events").description("emit and show the events that jobs wait for");
  events
    .command("emit <key> [payload]")
    .description("wake every job that waits for this key, and give it the payload, which is JSON")
    .option("--keep <duration>", "how long later waits still get it (default: 7d)", duration)
    .action(action(emit));
  events.command("show <key>").description("show whether an event was emitted, and its payload").action(action(show));
}
