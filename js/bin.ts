#!/usr/bin/env node
import { main } from './cli/main.js'

// A reader such as `head` may close the pipe early, which is no reason to stop saving.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})
process.exitCode = await main(process.argv.slice(2))
