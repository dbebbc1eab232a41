export * from "#conformance-tests";
