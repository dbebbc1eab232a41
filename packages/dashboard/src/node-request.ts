import type { ServerResponse } from "node:http";

/**
 * The Node adapter's request only looks like a `Request`, so `new Request(request)` and `fetch(request)` throw on it.
 * This is a real one. It touches the body only if someone reads it, since a body parser may have taken it already.
 */
export function realRequest(request: Request, response: ServerResponse): Request {
  const { url, method, headers } = request;
  // No real one can have this method.
  if (method === "TRACE") return request;
  const gone = new AbortController();
  response.once("close", () => response.writableFinished || gone.abort());
  async function* body() {
    if (request.body) yield* request.body;
  }
  const init = method === "GET" || method === "HEAD" ? {} : { body: body(), duplex: "half" };
  return new Request(url, { method, headers, signal: gone.signal, ...init } as RequestInit);
}
