export * from "#core/backend";
