export * from "#core/testing";
