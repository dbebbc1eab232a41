#!/usr/bin/env node
import "#conformance-tests/bin";
