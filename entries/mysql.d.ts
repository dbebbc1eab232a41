export * from "#adapter-mysql";
