export * from "#adapter-sqlite";
