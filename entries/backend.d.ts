export * from "@strandwork/core/backend";
