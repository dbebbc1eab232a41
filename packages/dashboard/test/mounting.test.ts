import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { getRequestListener } from "@hono/node-server";
import { defineJob } from "@strandwork/core";
import { createDashboard } from "@strandwork/dashboard";
import { build } from "esbuild";
import express from "express";
import Fastify from "fastify";
import { Hono } from "hono";
import { describe, expect, onTestFinished, test } from "vitest";
import { action, direct, listen, memoryClient } from "./support/dashboard.js";

const basePath = "/admin/jobs";

function inFastify(options, prepare) {
  const dashboard = createDashboard({ ...options, basePath });
  const app = Fastify({ forceCloseConnections: true });
  prepare?.(app);
  for (const path of [basePath, `${basePath}/*`]) {
    app.all(path, (request, reply) => dashboard.node(request.raw, reply.hijack().raw));
  }
  onTestFinished(() => app.close());
  return app.listen({ host: "127.0.0.1", port: 0 });
}

function inHono(options, ...middleware) {
  const dashboard = createDashboard({ ...options, basePath });
  const app = new Hono().all(`${basePath}/*`, ...middleware, (c) => dashboard.fetch(c.req.raw));
  return listen(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
}

const parsers = () => [express.json(), express.urlencoded(), express.raw({ type: () => true })];

const hosts = {
  "node:http": (options) => listen(createDashboard({ ...options, basePath }).node),
  Express: (options) => listen(express().use(basePath, createDashboard(options).node)),
  "Express with basePath": (options) => listen(express().use(basePath, createDashboard({ ...options, basePath }).node)),
  "a nested Express router behind body parsers": (options) =>
    listen(
      express()
        .use(parsers())
        .use("/admin", express.Router().use("/jobs", createDashboard(options).node)),
    ),
  Fastify: (options) => inFastify(options),
  "Fastify with a parser for every body": (options) =>
    inFastify(options, (app) => app.addContentTypeParser("*", { parseAs: "string" }, async (_, body) => body)),
  Hono: (options) => inHono(options),
  "Hono behind a body parser": (options) => inHono(options, (c, next) => c.req.text().then(next)),
};

describe.each(Object.keys(hosts))("mounted in %s", (host) => {
  test("every link stays under the mount and answers, actions work, and strangers are refused", async () => {
    const client = memoryClient();
    const { id } = await client.enqueue(defineJob({ name: "report" }));
    const origin = await hosts[host]({ client, authorize: (request) => request.headers.get("x-user") === "admin" });
    const headers = { "x-user": "admin" };

    for (const start of [basePath, `${basePath}/`, `${basePath}/jobs`]) {
      const html = await (await fetch(origin + start, { headers })).text();
      const links = [...html.matchAll(/<a [^>]*href="(\/[^"]*)"/g)].map(([, href]) => href.replaceAll("&amp;", "&"));
      expect(links).toContain(`${basePath}/workers`);
      for (const link of new Set(links)) {
        expect(link.startsWith(`${basePath}/`), link).toBe(true);
        expect((await fetch(origin + link, { headers })).status, link).toBe(200);
      }
    }

    const url = `${origin}${basePath}/actions/jobs/hold?ids=${id}`;
    expect((await fetch(origin + basePath)).status).toBe(403);
    expect((await fetch(url, action)).status).toBe(403);
    expect((await client.jobs.get(id)).state).toBe("ready");
    const held = await fetch(url, { ...action, headers: { ...action.headers, ...headers } });
    expect(await held.text()).toBe("Held 1 job.");
    expect((await client.jobs.get(id)).state).toBe("held");

    const withBody = await fetch(url.replace("hold", "unhold"), {
      ...action,
      headers: { ...action.headers, ...headers, "content-type": "application/json" },
      body: "{}",
    });
    expect(await withBody.text()).toBe("Unheld 1 job.");
  });
});

test("authorize sees what Express's middleware left on the request, and the globals are left alone", async () => {
  const globals = [Request, Response];
  const dashboard = createDashboard({ client: memoryClient(), authorize: (_, incoming) => incoming.user === "admin" });
  const signIn = (request, _, next) => {
    request.user = request.query.user;
    next();
  };
  const origin = await listen(express().use(signIn).use("/jobs", dashboard.node));
  expect((await fetch(`${origin}/jobs/jobs?user=admin`)).status).toBe(200);
  expect((await fetch(`${origin}/jobs/jobs?user=guest`)).status).toBe(403);
  expect([Request, Response]).toEqual(globals);
});

test.each([
  ["/", "/workers"],
  ["/jobs/", "/jobs/workers/"],
  ["/team a/:ü", "/team%20a/:%C3%BC/workers"],
])("basePath %j serves %s", async (path, page) => {
  expect((await direct(memoryClient(), { basePath: path }).get(page)).words).toContain("No worker is running");
});

test("a request outside basePath is told what to set", async () => {
  const { status, words } = await direct(memoryClient(), { basePath: "/admin" }).get("/administration");
  expect(status).toBe(404);
  expect(words).toContain("set basePath");
});

test("a minified single-file bundle serves the same script and styles", async () => {
  const folder = await mkdtemp(join(tmpdir(), "strandwork-dashboard-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const contents = `
    import { createTestClient } from "@strandwork/core/testing";
    import { createDashboard } from "@strandwork/dashboard";
    createDashboard({ client: createTestClient().client, authorize: () => true })
      .fetch(new Request("http://localhost/locks")).then((response) => response.text()).then(console.log);`;
  const outfile = join(folder, "bundle.cjs");
  const stdin = { contents, resolveDir: import.meta.dirname };
  await build({ stdin, outfile, bundle: true, minify: true, keepNames: true, platform: "node" });
  const { stdout } = await promisify(execFile)(process.execPath, [outfile]);
  expect(stdout.trim()).toBe((await direct(memoryClient()).get("/locks")).body);
});
