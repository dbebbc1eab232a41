export * from "@strandwork/core";
