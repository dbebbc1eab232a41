export * from "@strandwork/core/testing";
