import { once } from "node:events";
import { connect, createServer } from "node:net";

/** One client's connection, and the proxy's own to the server. */
class Link {
  silent = false;
  /** Set when the next reply is to be lost. */
  onReply;

  constructor(client, server) {
    this.client = client;
    this.server = server;
  }

  cut() {
    this.client.destroy();
    this.server.destroy();
  }
}

/**
 * Starts a TCP proxy on the loopback interface, in front of the database at `url`. Connect to its `url` instead.
 * It knows no protocol, so `lose` can recognise a request only on a connection without TLS.
 */
export async function startProxy(url) {
  let target = new URL(url);
  const links = new Set();
  let latency = 0;
  let trap;

  function spring(link, chunk) {
    if (!trap?.matching.test(chunk.toString("latin1")) || trap.skip-- > 0) return;
    const { what, silently, resolve } = trap;
    trap = undefined;
    const strike = () => {
      link.silent = true;
      if (!silently) link.cut();
      resolve(true);
    };
    if (what === "request") strike();
    else link.onReply = strike;
  }

  function relay(link, from, to, inspect) {
    let queue = Promise.resolve();
    let queued = 0;
    const inOrder = (step) => {
      const pass = () => link.silent || step();
      if (!latency && !queued) return pass();
      const due = new Promise((resolve) => setTimeout(resolve, latency));
      queued++;
      queue = Promise.all([queue, due]).then(() => {
        queued--;
        pass();
      });
    };
    from.on("data", (chunk) => {
      if (!link.silent) inspect(chunk);
      inOrder(() => to.write(chunk));
    });
    from.on("error", () => {});
    from.on("close", () => {
      inOrder(() => to.end());
      if (to.destroyed) links.delete(link);
    });
  }

  const listener = createServer({ noDelay: true }, (client) => {
    const link = new Link(client, connect({ host: target.hostname, port: Number(target.port), noDelay: true }));
    links.add(link);
    relay(link, client, link.server, (chunk) => spring(link, chunk));
    relay(link, link.server, client, () => link.onReply?.());
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const { port } = listener.address();

  const proxy = {
    url: Object.assign(new URL(url), { hostname: "127.0.0.1", port }).href,
    port,

    /** Closes every open connection. New ones work. */
    cut() {
      for (const link of links) link.cut();
      links.clear();
    },

    /** New connections go to the server at `to`, as when an address moves. Open ones stay where they are. */
    moveTo(to) {
      target = new URL(to);
    },

    /** Every open connection carries nothing more, not even its closing, as when a firewall forgets it. New ones work. */
    silence() {
      for (const link of links) link.silent = true;
    },

    /** Holds back all traffic by `ms` in each direction, until it is called with 0. */
    delay(ms) {
      latency = ms;
    },

    /**
     * Loses the next `"request"` that matches, or the `"reply"` to it, after letting `skip` of them pass. That
     * connection is then cut, or with `silently` silenced. Resolves to true once it has, or false after `disarm`.
     */
    lose(what, { matching = /\bcommit\b/i, skip = 0, silently = false } = {}) {
      proxy.disarm();
      return new Promise((resolve) => {
        trap = { what, matching, skip, silently, resolve };
      });
    },

    disarm() {
      trap?.resolve(false);
      trap = undefined;
    },

    async close() {
      proxy.disarm();
      proxy.cut();
      await new Promise((resolve) => listener.close(resolve));
    },
  };
  return proxy;
}
