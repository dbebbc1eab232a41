export default async (link, ctx) => {
  await ctx.progress("half");
  // Long enough for all that a process loads as it starts.
  await new Promise((resolve) => setTimeout(resolve, 300));
  return new URL(link).hostname;
};
