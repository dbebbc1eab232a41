export * from "@strandwork/conformance-tests";
