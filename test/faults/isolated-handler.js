/** Computes for `ms`. A `mishap` makes its first attempt compute for ever, or half of its runs exit. */
export default function compute({ ms, fails = 0, mishap }, ctx) {
  if (mishap === "exit" && Math.random() < 0.5) process.exit(1);
  const until = performance.now() + (mishap === "hang" && ctx.attempt === 1 ? Infinity : ms);
  while (performance.now() < until);
  if (ctx.attempt <= fails) throw new Error("Failing as asked");
}
