#!/usr/bin/env node
// Bundled into one CommonJS file: loading ES modules one by one would take longer than converting a page.
import { main } from './cli/main.js'
import { finish } from './cli/terminal.js'

void main(process.argv.slice(2)).then(finish)
