export * from "@strandwork/core/otel";
