#!/usr/bin/env node
await import(new URL("bin.js", import.meta.resolve("@strandwork/conformance-tests/package.json")).href);
