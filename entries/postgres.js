export * from "@strandwork/adapter-postgres";
