#!/usr/bin/env node
import "@strandwork/cli";
