import type pg from "pg";
import type { Demands } from "../../url.js";
import { ignore } from "./clients.js";

type Client = pg.Client & { enableChannelBinding?: boolean };

/** Gives a function that throws if the server has authenticated in a way that the URL forbids. */
function watchAuthentication(client: Client, { methods, channelBinding }: Demands): () => void {
  let refusal: Error | undefined;
  let finished = false;
  function meet(method: string, bound = false) {
    if (methods && !methods.includes(method))
      refusal ??= new Error(`require_auth does not permit the server's way to authenticate, which is ${method}`);
    if (channelBinding === "require" && !bound)
      refusal ??= new Error(`channel_binding is require, but the server authenticates by ${method} without it`);
    // Before pg's own listener can send the password.
    if (refusal) client.connection.stream.destroy();
  }
  const byPassword = (method: string) => () => {
    finished = true;
    meet(method);
  };
  client.connection
    .on("authenticationCleartextPassword", byPassword("password"))
    .on("authenticationMD5Password", byPassword("md5"))
    .on("authenticationSASL", ({ mechanisms }: { mechanisms: string[] }) =>
      meet("scram-sha-256", mechanisms.includes("SCRAM-SHA-256-PLUS")),
    )
    .on("authenticationSASLFinal", () => {
      finished = true;
    })
    // A server that breaks SCRAM off has not shown that it knows the password.
    .on("readyForQuery", () => finished || meet("none"));
  return () => {
    if (refusal) throw refusal;
  };
}

async function checkTarget(client: Client, { target = "any" }: Demands) {
  if (target === "any") return;
  const unfit = target === "primary" ? "pg_is_in_recovery()" : "current_setting('transaction_read_only') = 'on'";
  const { rowCount } = await client.query(`select where ${unfit}`);
  if (rowCount) throw new Error(`target_session_attrs is ${target}, but the server is a standby or read-only`);
}

function explained(error: Error, { strictRequire }: Demands): Error {
  if (!strictRequire || !/certificate/i.test(error.message)) return error;
  const remedy = "Name its authority as sslrootcert, or use sslmode=no-verify to accept any";
  return new Error(`sslmode=require checks the certificate, as in pg: ${error.message}. ${remedy}`, { cause: error });
}

/** pg's client, or one that connects only to a server that meets these demands, which pg itself ignores. */
export function clientFor(Base: typeof pg.Client, demands: Demands): typeof pg.Client {
  if (!Object.values(demands).some(Boolean)) return Base;

  async function connect(client: Client) {
    if (demands.channelBinding === "require" && client.enableChannelBinding === undefined)
      throw new Error("channel_binding is require, which needs pg 8.14 or later");
    const checkAuthentication = watchAuthentication(client.on("error", ignore), demands);
    try {
      await Base.prototype.connect.call(client, undefined as never);
      checkAuthentication();
      await checkTarget(client, demands);
      return client;
    } catch (error) {
      client.connection.stream.destroy();
      checkAuthentication();
      throw explained(error as Error, demands);
    }
  }

  return class extends Base {
    override connect(callback?: unknown): never {
      const connecting = connect(this);
      const done = callback as ((error: unknown, client?: Client) => void) | undefined;
      return (done ? void connecting.then((client) => done(null, client), done) : connecting) as never;
    }
  };
}
