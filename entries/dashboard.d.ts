export * from "@strandwork/dashboard";
