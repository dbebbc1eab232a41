export * from "@strandwork/adapter-mysql";
