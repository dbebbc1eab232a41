import type { TlsMode } from "./tls.js";

/** The ways to connect that a mode permits, in the order to try them. */
export const waysFor = <Way>(mode: TlsMode | undefined, secure: Way, plain: Way): Way[] =>
  !mode || mode === "off"
    ? [plain]
    : mode === "allow"
      ? [plain, secure]
      : mode === "prefer"
        ? [secure, plain]
        : [secure];

/** Gives a function that connects in the way that last worked, or in the other if the server `declines` that. */
export function eitherWay<Way>(ways: Way[], declines: (error: unknown) => boolean) {
  let [usual, other] = ways as [Way, Way?];
  return <T>(connect: (way: Way) => Promise<T>): Promise<T> => {
    const [first, second] = [usual, other];
    if (!second) return connect(first);
    return connect(first).catch(async (error) => {
      if (!declines(error)) throw error;
      const connection = await connect(second).catch((next) => {
        throw declines(next) ? new AggregateError([error, next], `${error.message}; ${next.message}`) : next;
      });
      [usual, other] = [second, first];
      return connection;
    });
  };
}

interface Source<Connection> {
  readonly size: number;
  pooled(): Promise<Connection>;
  dedicated(): Promise<Connection>;
  close(): Promise<void>;
}

/** One source of `size` connections, made of a source for each way to connect. */
export function eitherSource<Connection>(
  sources: Source<Connection>[],
  size: number,
  declines: (error: unknown) => boolean,
): Source<Connection> {
  const connect = eitherWay(sources, declines);
  return {
    size,
    pooled: () => connect((source) => source.pooled()),
    dedicated: () => connect((source) => source.dedicated()),
    close: async () => void (await Promise.all(sources.map((source) => source.close()))),
  };
}
