export * from "#dashboard";
