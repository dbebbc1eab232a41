#!/usr/bin/env node
import "@strandwork/conformance-tests/bin";
