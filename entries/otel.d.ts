export * from "#core/otel";
