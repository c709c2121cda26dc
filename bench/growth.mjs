// Each trial of depth and growth at one size and at ten times that. A ratio well over ten is a fault.
import { runTrials } from '../tests/support/trials.mjs'

const small = {}
for await (const [name, , ms] of runTrials(1)) small[name] = ms
for await (const [name, outcome, ms] of runTrials(10))
  console.log(
    `${name}: ${outcome}; ${small[name].toFixed(0)} ms, then ${ms.toFixed(0)} ms (${(ms / small[name]).toFixed(1)}x)`,
  )
