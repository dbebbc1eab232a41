import type { Command } from "commander";
import { action, type Context } from "../context.js";
import { Failure } from "../failure.js";
import { quote, relative } from "../terminal/text.js";

async function show({ client, list }: Context) {
  const [locks, now] = await Promise.all([client.locks.list(), client.backend.now()]);
  list(locks, "No locks are held.", {
    name: (lock) => lock.name,
    owner: (lock) => lock.owner,
    token: (lock) => String(lock.token),
    acquired: (lock) => relative(lock.acquiredAt, now),
    expires: (lock) => relative(lock.expiresAt, now),
  });
}

async function release({ client, report }: Context, name: string) {
  if (!(await client.locks.forceRelease(name))) throw new Failure(`Lock ${quote(name)} is not held`);
  report({ name, released: true }, `Released lock ${quote(name)}. Its holder finds out at its next renewal.`);
}

export function addLocks(program: Command) {
  const locks = program.command("locks").description("list and release named locks");
  locks.command("list", { isDefault: true }).description("show the locks that are held").action(action(show));
  locks.command("release <name>").description("take a lock from its holder").action(action(release));
}
