import { parentPort } from "node:worker_threads";

/** Twice the worker's heap, and outside the handler's own. */
const vast = () => Buffer.alloc(200 * 2 ** 20, "x").toString("latin1");

const ways = {
  result: vast,
  objects: () => Array.from({ length: 600_000 }, () => ({})),
  error() {
    const body = vast();
    throw Object.assign(new Error("Vast", { cause: { message: body } }), { body, response: { body } });
  },
  joined(ctx) {
    const text = "x".repeat(200 * 2 ** 20);
    ctx.log(text, { text });
    throw new Error(text);
  },
  printed: () => console.log("x".repeat(200 * 2 ** 20)),
  uncaught: () =>
    new Promise(() =>
      setImmediate(() => {
        throw Object.assign(new Error("Stray"), { body: vast() });
      }),
    ),
  progress: (ctx) => ctx.progress(vast()),
  log: (ctx) => ctx.log(vast()),
  output: () => void process.stdout.write(Buffer.alloc(200 * 2 ** 20)),
  async messages() {
    for (const message of [null, "text", { reply: {} }, vast()]) parentPort?.postMessage(message);
    for (const message of ["text", { reply: {} }, vast()]) await new Promise((sent) => process.send(message, sent));
    return "sent";
  },
  flood(ctx) {
    const text = "x".repeat(50_000);
    for (let n = 0; n < 2500; n++) {
      void ctx.progress({ n, text });
      ctx.log(text);
    }
    return "flooded";
  },
  /** Until it is ended. */
  chatter(ctx) {
    for (let n = 0; ; n++) ctx.log("Line", { n });
  },
  hang() {
    for (let n = 1; n <= 5; n++) console.error(`Line ${n}`);
    for (;;);
  },

  leap() {
    for (const hoard = []; ; ) hoard.push(new Array(5e6).fill(1.5));
  },
  hoard() {
    const hoard = [];
    for (let n = 0; n < 100_000; n++) hoard.push(Array.from({ length: 200 }, Math.random));
    return hoard.length;
  },
};

export default (way, ctx) => ways[way](ctx);
