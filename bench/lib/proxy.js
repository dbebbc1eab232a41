import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A loopback proxy that counts what clients send, and holds each piece back by `delay` milliseconds. */
export async function startProxy(url, delay = 0) {
  const target = new URL(url);
  const listener = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    const later = (step) => (delay ? setTimeout(step, delay) : step());
    client.on("data", (chunk) => {
      proxy.requests++;
      later(() => server.write(chunk));
    });
    client.on("close", () => later(() => server.end()));
    client.on("error", () => server.destroy());
    server.on("error", () => client.destroy()).pipe(client);
  });
  await once(listener.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = listener.address();
  const proxy = { url: Object.assign(new URL(url), { hostname: "127.0.0.1", port }).href, requests: 0 };
  return proxy;
}
