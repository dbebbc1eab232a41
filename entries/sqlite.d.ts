export * from "@strandwork/adapter-sqlite";
