import { once } from "node:events";
import net from "node:net";
import { UnsupportedError } from "@strandwork/core";
import type { ListenEvents } from "@strandwork/sql";
import { parseUrl } from "../../url.js";
import { ownConnections, type Sql } from "./statements.js";

/** The options of an instance, as postgres.js has parsed them. */
export interface Options {
  max: number;
  host: string[];
  port: number[];
  path?: string | false;
  shared: object;
  socket?: ((...given: unknown[]) => net.Socket | Promise<net.Socket>) | undefined;
  onnotice?: unknown;
}

export interface Instance extends Sql {
  (first: unknown, ...rest: unknown[]): unknown;
  options: Options;
  array(values: unknown, type?: number): unknown;
  file(...args: unknown[]): unknown;
  end(options: { timeout: number }): Promise<void>;
}

const ignore = () => {};

const twoVersions = `Your sql is from one major version of postgres.js, and Strandwork imports another. \
Install a single version: "npm ls postgres" shows where each comes from`;

/** An instance has no way to make another. Inside `try`, a bundler lets the package be missing. */
async function loadPostgresJs(): Promise<(options: object | string, more?: object) => Instance> {
  try {
    return (await import("postgres")).default as never;
  } catch (error) {
    const reason = (error as Error).message;
    throw new UnsupportedError("postgres", `Strandwork could not import the package "postgres": ${reason}`);
  }
}

export async function optionsOf(given: string): Promise<Options> {
  const { url, tls, ssl, negotiation, demands } = parseUrl("listen", given);
  const optional = tls?.mode === "allow" || tls?.mode === "prefer";
  const safety = {
    channel_binding: demands.channelBinding,
    require_auth: demands.methods?.join(),
    target_session_attrs: demands.target === "any" ? undefined : demands.target,
    sslnegotiation: negotiation,
  };
  const asked = Object.entries(safety).filter(([, value]) => value);
  const more = { ...Object.fromEntries(asked), ssl: optional ? "prefer" : tls && tls.mode !== "off" ? ssl : false };
  const { options } = (await loadPostgresJs())(url, more);
  const [ignored] =
    asked.find(([name, value]) => !(name in options) && !/^(prefer|disable|postgres)$/.test(`${value}`)) ?? [];
  if (ignored) throw new UnsupportedError(ignored, `This version of postgres.js ignores the ${ignored} of listen`);
  return options;
}

/** An instance of postgres.js with one connection, which is never reopened. */
export class Connection {
  sql!: Instance;
  processId = 0;
  /** Unknown if postgres.js has several hosts to choose from. */
  socket: net.Socket | undefined;
  closed = false;

  async open(given: Options, events?: ListenEvents): Promise<this> {
    const create = await loadPostgresJs();
    // Neither version can read the other's parsed options, of which only version 4 has `timers`.
    if ("timers" in given !== "timers" in create({ min: 0 }).options)
      throw new UnsupportedError("postgres", twoVersions);
    const choosesHost = given.host.length > 1 && !given.socket;
    this.sql = create({
      ...given,
      max: 1,
      min: 0,
      idle_timeout: null,
      max_lifetime: null,
      query_timeout: 0,
      queue_timeout: 0,
      no_subscribe: true,
      parameters: {},
      shared: { ...given.shared, retries: 0 },
      socket: choosesHost ? undefined : (...rest: unknown[]) => this.#connect(given, rest),
      onnotice: given.onnotice || ignore,
      onnotify: (_: string, payload: string) => events?.onNotification(payload),
      onclose: () => {
        this.close(true);
        events?.onClose();
      },
    });
    ownConnections.add(this.sql);
    try {
      const result = await this.sql.unsafe("select 1", []);
      if ("state" in result) this.processId = result.state.pid;
      return this;
    } catch (error) {
      this.close(true);
      throw error;
    }
  }

  close(broken: boolean): void {
    if (this.closed) return;
    this.closed = true;
    // It would connect again by itself, and the rest of a transaction would then commit statement by statement.
    this.sql.options.socket = () => {
      throw new Error("The connection is closed");
    };
    const sever = () => this.socket?.destroy();
    const ended = this.sql.end({ timeout: broken ? 0 : 1 });
    if (broken) sever();
    ended.then(sever, sever);
  }

  /** Once it is open, any further socket only carries a request to cancel a statement. */
  #note(socket: net.Socket): net.Socket {
    if (!this.processId) this.socket = socket;
    return socket;
  }

  async #connect(given: Options, rest: unknown[]): Promise<net.Socket> {
    if (given.socket) return this.#note(await given.socket(...rest));
    const [host, port] = [given.host[0] as string, given.port[0] as number];
    const socket = given.path ? net.connect(given.path) : net.connect({ host, port, noDelay: true });
    // Version 3 reads the name for TLS from the socket.
    this.#note(Object.assign(socket, { host, port }).on("error", ignore));
    await once(socket, "connect", { signal: AbortSignal.timeout(10_000) });
    return socket;
  }
}
