export * from "#adapter-postgres";
