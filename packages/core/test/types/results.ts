import type { JobContext, StepWork } from "@strandwork/core";
import type { InsertResult } from "kysely";
import type { Connection, ResultSetHeader } from "mysql2/promise";
import type { PoolClient } from "pg";
import type { Sql } from "postgres";
import { expectTypeOf } from "vitest";

declare const ctx: JobContext;
declare function give<T>(): T;

type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
interface Order {
  id: string & { brand: "order" };
  at: Date;
  total: bigint;
  lines?: readonly { order: Order; next: Order[]; note: unknown }[];
}
const transaction = true;

expectTypeOf(await ctx.step("a", async () => give<Order>())).toEqualTypeOf<Order>();
expectTypeOf(await ctx.step("a", () => give<Json>())).toEqualTypeOf<Json>();
expectTypeOf(await ctx.step("a", () => JSON.parse(""))).toBeAny();
expectTypeOf(await ctx.step("a", () => give<unknown>())).toBeUnknown();
expectTypeOf(await ctx.step("a", async () => {})).toBeVoid();
expectTypeOf(await ctx.step("a", () => ({ n: 1, pair: [1n, undefined] as const })))
  .toHaveProperty("n")
  .toBeNumber();
expectTypeOf(await ctx.step("a", (tx) => String(tx), { transaction })).toBeString();
await ctx.step("a", () => give<never>());
await ctx.step("a", () => give<Record<string, unknown>>());
await ctx.step("a", () => give<{ name: string; message: string; stack?: string }>());
await ctx.step("a", () => /a/.exec("a"));
await ctx.step("a", () => give<InsertResult[]>());
await ctx.step("a", (tx: PoolClient) => tx.query("update"), { transaction });
await ctx.step("a", (tx: Connection) => tx.query<ResultSetHeader>("update"), { transaction });
await ctx.step("a", (tx: Connection) => tx.execute("select"), { transaction });
expectTypeOf((await ctx.step("a", (tx: Sql) => tx`update`, { transaction })).count).toBeNumber();
await ctx.step("a", (tx: Sql) => tx<Order[]>`select`, { transaction });

export const helper = <T>(name: string, work: () => T) => ctx.step(name, work);
export const asyncHelper = <T>(work: () => Promise<T>) => ctx.step("a", async () => ({ value: await work() }));
export const listHelper = <T extends { id: string }>(work: () => Promise<T[]>) => ctx.step("a", () => work());
export const checkedHelper = <T>(name: string, work: StepWork<T>) => ctx.step(name, work);
expectTypeOf(await helper("a", () => 1)).toBeNumber();
expectTypeOf(await checkedHelper("a", () => 1)).toBeNumber();

// @ts-expect-error: a Map
ctx.step("a", () => new Map<string, number>());
// @ts-expect-error: a Set behind a promise
ctx.step("a", async () => ({ tags: new Set([1]) }));
// @ts-expect-error: a function
ctx.step("a", () => () => 1);
// @ts-expect-error: a symbol
ctx.step("a", () => [Symbol()]);
// @ts-expect-error: a URL
ctx.step("a", () => give<URL | null>());
// @ts-expect-error: a Buffer, deep down
ctx.step("a", () => give<{ a: { b: { c?: { d: Record<string, Buffer>[] } }[] } }>());
// @ts-expect-error: a Response
ctx.step("a", () => give<Promise<Response>>());
// @ts-expect-error: promises that are not awaited
ctx.step("a", () => [1].map(async (n) => n));
// @ts-expect-error: a method
ctx.step("a", () => ({ total() {} }));
// @ts-expect-error: an Error
ctx.step("a", () => ({ error: new Error() }));
// @ts-expect-error: a Date with more to it
ctx.step("a", () => give<Date & { inZone(): string }>());
// @ts-expect-error: in a transaction
ctx.step("a", async (tx) => new Map([[1, tx]]), { transaction });
// @ts-expect-error: in a row
ctx.step("a", (tx: Sql) => tx<{ photo: Buffer }[]>`select`, { transaction });
// @ts-expect-error: beside a member of any type
ctx.step("a", () => ({ parsed: JSON.parse(""), map: new Map() }));
// @ts-expect-error: through a helper that asks for the check
checkedHelper("a", () => new Map());
