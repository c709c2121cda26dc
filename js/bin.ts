#!/usr/bin/env node
// Bundled into one CommonJS file: loading ES modules one by one would take longer than converting a page.
import { main } from './cli/main.js'

// A reader such as `head` may close the pipe early, which is no reason to stop saving.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})
void main(process.argv.slice(2)).then(status => (process.exitCode = status))
