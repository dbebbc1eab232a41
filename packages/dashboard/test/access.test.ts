import { defineJob } from "@strandwork/core";
import { createDashboard, serveDashboard } from "@strandwork/dashboard";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { action, direct, memoryClient } from "./support/dashboard.js";

const report = defineJob({ name: "report" });

async function serve(options = {}) {
  const server = await serveDashboard({ client: memoryClient(), ...options });
  onTestFinished(() => server.close());
  return { ...server, origin: new URL(server.url).origin, token: new URL(server.url).searchParams.get("token") };
}

describe("standalone", () => {
  test("it binds to loopback with a token of its own, and closes", async () => {
    const [one, other] = [await serve(), await serve()];
    expect(one.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/);
    expect(one.token).not.toBe(other.token);
    expect((await fetch(one.url)).status).toBe(200);
    await one.close();
    await expect(fetch(one.url)).rejects.toThrow();
  });

  test("the token is accepted in the address, as a bearer token and by its cookie", async () => {
    const { url, origin, token } = await serve({ token: "a+b&c=?%/" });
    const cookie = (await fetch(url)).headers.get("set-cookie");
    expect(cookie).toMatch(/HttpOnly; SameSite=Lax/);
    expect(decodeURIComponent(cookie)).not.toContain(token);
    expect((await fetch(origin, { headers: { cookie: cookie.split(";")[0] } })).status).toBe(200);
    expect((await fetch(origin, { headers: { authorization: `Bearer ${token}` } })).status).toBe(200);
  });

  test("nothing is shown or done without it", async () => {
    const client = memoryClient();
    const { url, origin } = await serve({ client });
    const name = (await fetch(url)).headers.get("set-cookie").split("=")[0];
    for (const [path, init] of [
      ["/"],
      ["/nowhere"],
      ["/jobs?token="],
      ["/jobs?token=wrong"],
      ["/", { headers: { authorization: "Bearer wrong" } }],
      ["/", { headers: { cookie: `${name}=wrong` } }],
      ["/actions/queues/pause?queue=mail", action],
    ]) {
      const response = await fetch(origin + path, init);
      expect([response.status, response.headers.get("set-cookie")], path).toEqual([401, null]);
    }
    expect(await client.queues.stats()).toEqual([]);
  });

  test("a port in use is an error", async () => {
    const port = Number(new URL((await serve()).url).port);
    await expect(serve({ port })).rejects.toThrow("EADDRINUSE");
  });

  test.each([
    [{ token: "" }, "token"],
    [{ host: "" }, "host"],
    [{ port: Number.NaN }, "port"],
    [{ readOnly: "false" }, "readOnly"],
    [{ readonly: true }, "readonly"],
    [{ client: {} }, "client"],
  ])("%j is refused", async (options, field) => {
    await expect(serve(options)).rejects.toMatchObject({ name: "ValidationError", field });
  });
});

describe("authorize", () => {
  test("it is required", () => {
    expect(() => createDashboard({ client: memoryClient() })).toThrow("Invalid authorize");
  });

  test.each(["admin", "//example.com", "/a?b", "/a/../b"])("basePath %j is refused", (basePath) => {
    expect(() => direct(memoryClient(), { basePath })).toThrow("Invalid basePath");
  });

  test.each([false, undefined, null, 1, "yes", { admin: false }])("a verdict of %j refuses", async (verdict) => {
    expect((await direct(memoryClient(), { authorize: async () => verdict }).get("/")).status).toBe(403);
  });

  test("a Response is sent as it is", async () => {
    const authorize = () => Response.redirect("http://localhost/sign-in");
    const { status, headers } = await direct(memoryClient(), { authorize }).get("/");
    expect([status, headers.get("location")]).toEqual([302, "http://localhost/sign-in"]);
  });

  test.each([new Error("session secret"), "session secret"])(
    "throwing %j refuses and tells only the log",
    async (thrown) => {
      const log = vi.spyOn(console, "error").mockImplementation(() => {});
      onTestFinished(() => log.mockRestore());
      const { status, body } = await direct(memoryClient(), { authorize: () => Promise.reject(thrown) }).get("/");
      expect([status, body]).toEqual([500, "The request could not be authorized."]);
      expect(log).toHaveBeenCalledWith(expect.any(String), thrown);
    },
  );
});

test.each([{ readOnly: true }, { authorize: () => "read-only" }])(
  "read-only mode refuses every action",
  async (options) => {
    const client = memoryClient();
    const { id } = await client.enqueue(report);
    const dashboard = direct(client, options);
    const onJobs = ["retry", "runNow", "hold", "unhold", "cancel", "destroy"].map((name) => `jobs/${name}`);
    const onTenants = ["limit", "clear", "pause", "resume"].map((name) => `tenants/${name}`);
    const others = "queues/pause queues/resume limits/set limits/clear locks/release schedules/remove";
    for (const name of [...onJobs, ...others.split(" "), ...onTenants, "pipelines/revive", "pipelines/cancel"]) {
      expect(await dashboard.act(`${name}?ids=${id}`)).toMatchObject({
        status: 403,
        body: "The dashboard is read-only.",
      });
    }
    expect((await client.jobs.get(id)).state).toBe("ready");
  },
);

test.each([
  [403, {}],
  [403, { "sec-fetch-site": "same-origin" }],
  [403, { ...action.headers, "sec-fetch-site": "cross-site" }],
  [403, { ...action.headers, "sec-fetch-site": "same-site" }],
  [403, { ...action.headers, origin: "http://localhost:8080" }],
  [403, { ...action.headers, origin: "null" }],
  [200, { ...action.headers, origin: "http://localhost" }],
  [200, { ...action.headers, origin: "https://public.example.com", "sec-fetch-site": "same-origin" }],
])("an action answers %i to the headers %j", async (status, headers) => {
  const client = memoryClient();
  expect((await direct(client).act("queues/pause?queue=mail", headers)).status).toBe(status);
  expect(await client.queues.stats()).toHaveLength(status === 200 ? 1 : 0);
});

test("a GET changes nothing", async () => {
  const client = memoryClient();
  expect((await direct(client).get("/actions/queues/pause?queue=mail", { headers: action.headers })).status).toBe(404);
  expect(await client.queues.stats()).toEqual([]);
});

test.each(["", "ids=", "all=", "all=true&queue=", "all=true&qeue=mail", "all=true&state=faild", "queue=default"])(
  "destroy?%s is refused, and not widened to other jobs",
  async (query) => {
    const client = memoryClient();
    await client.enqueue(report);
    expect(await direct(client).act(`jobs/destroy?${query}`)).toMatchObject({
      status: 400,
      body: expect.stringMatching(/^Invalid/),
    });
    expect(await client.jobs.count()).toBe(1);
  },
);

test.each(["/", "/nowhere", "/jobs/x"])("%s carries the security headers", async (path) => {
  const { headers } = await direct(memoryClient()).get(path);
  expect(headers.get("content-security-policy")).toMatch(/^default-src 'none'; .*frame-ancestors 'none'$/);
  expect(headers.get("content-security-policy")).not.toContain("unsafe");
  expect([headers.get("cache-control"), headers.get("x-content-type-options")]).toEqual(["no-store", "nosniff"]);
});
