import type { IncomingMessage } from "node:http";
import { StrandworkError } from "@strandwork/core";
import { type Context, Hono, type Next } from "hono";
import { bodyLimit } from "hono/body-limit";
import { actions } from "./actions/index.js";
import { questionFor } from "./actions/question.js";
import { renderPage } from "./components/layout.js";
import { jobActions } from "./job-actions.js";
import type { DashboardOptions } from "./options.js";
import { pages } from "./pages/index.js";
import { problem } from "./pages/problem.js";
import { createReader } from "./reader.js";
import { guarded } from "./redaction.js";
import { comesFromDashboard, securityHeaders } from "./security.js";
import type { Source } from "./source.js";
import type { Rendered } from "./view.js";

interface Env {
  Bindings: { base: string; incoming: IncomingMessage | undefined };
  Variables: { readOnly: boolean; signsOut: boolean };
}

const outside = "/(outside)";
const statusOf: Record<string, Rendered["status"]> = {
  invalid: 400,
  not_found: 404,
  conflict: 409,
  unsupported: 501,
  unavailable: 503,
  schema: 503,
};

function pathWithin(base: string, url: string): string {
  const path = `${new URL(url).pathname}/`;
  return path.startsWith(`${base}/`) ? path.slice(base.length).replace(/(?<=.)\/{1,2}$/, "") : outside;
}

const isRefresh = (c: Context<Env>) => c.req.header("x-strandwork") === "refresh";

function show(c: Context<Env>, page: Rendered) {
  const view = { base: c.env.base, readOnly: c.var.readOnly, signsOut: c.var.signsOut };
  return c.html(renderPage(page, view, c.req.path, isRefresh(c)), page.status);
}

const mayAct = async (c: Context<Env>, next: Next) =>
  c.var.readOnly ? c.text("The dashboard is read-only.", 403) : isOurs(c, next);

async function isOurs(c: Context<Env>, next: Next) {
  if (!comesFromDashboard(c.req.raw)) return c.text("Refused: the request did not come from the dashboard.", 403);
  await next();
}

export function createApp(
  { client, authorize, readOnly = false, redact, jobs = [] }: DashboardOptions,
  signOut?: string,
) {
  const source: Source = { client, redact: guarded(redact), jobs };
  const read = createReader(source);
  const app = new Hono<Env>({ getPath: (request, options) => pathWithin(options?.env?.base ?? "", request.url) });

  app.use(async (c, next) => {
    const verdict = await (async () => authorize(c.req.raw, c.env.incoming))().catch((error) => {
      console.error("strandwork: the dashboard's authorize function threw:", error);
      return c.text("The request could not be authorized.", 500);
    });
    if (verdict instanceof Response) return verdict;
    for (const [name, value] of Object.entries(securityHeaders)) c.header(name, value);
    if (verdict !== true && verdict !== "read-only") return c.text("You may not use this dashboard.", 403);
    c.set("readOnly", readOnly || verdict === "read-only");
    c.set("signsOut", signOut !== undefined);
    await next();
  });

  for (const [path, page] of Object.entries(pages)) {
    app.get(path, async (c) => show(c, await page(read, { ...c.req.query(), ...c.req.param() }, isRefresh(c))));
  }

  // An edited payload is indented, and so longer than it will be stored.
  const maxSize = 4 * client.maxPayloadBytes;
  app.use(
    "/actions/jobs/update",
    mayAct,
    bodyLimit({ maxSize, onError: (c) => c.text(`The text is longer than ${maxSize} bytes.`, 413) }),
  );

  // Arguments are in the address, so that the application's body parsers are no concern. Only a payload is too long for that.
  for (const [name, action] of Object.entries(actions)) {
    app.post(`/actions/${name}`, mayAct, async (c) => {
      const outcome = await action(client, c.req.query(), { ...source, body: () => c.req.text() }).finally(read.forget);
      return c.req.header("accept") === "application/json" ? c.json(outcome) : c.text(outcome.text);
    });
  }

  for (const action of jobActions) {
    app.get(`/questions/jobs/${action.name}`, mayAct, async (c) =>
      c.json(await questionFor(source, action, c.req.query())),
    );
  }

  if (signOut) app.post("/sign-out", isOurs, (c) => c.text("Signed out.", 200, { "set-cookie": signOut }));

  app.notFound((c) => {
    const hint = `The dashboard expects to be at ${c.env.base}/. If it is mounted elsewhere, set basePath.`;
    return show(c, problem(404, "There is no such page", hint));
  });

  app.onError((error, c) => {
    const known = error instanceof StrandworkError;
    if (!known) console.error("strandwork: the dashboard could not answer a request:", error);
    const message = known ? error.message : "Something went wrong. The server's log has the cause.";
    const status = (known && statusOf[error.code]) || 500;
    if (c.req.method === "POST" || c.req.path.startsWith("/questions/")) return c.text(message, status);
    return show(c, problem(status, "This page cannot be shown", message));
  });

  return app;
}
