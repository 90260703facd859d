#!/usr/bin/env node
await import('../out/cli/index.js');
