export default async (link, ctx) => {
  await ctx.progress("half");
  return new URL(link).hostname;
};
