// What could end the host's process runs in a child, which must come back with the right answer.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { test } from 'node:test'
import { promisify } from 'node:util'
import { ROOT } from './support/doors.mjs'
import { PROSE } from './support/pages.mjs'
import { TRIALS } from './support/trials.mjs'

const url = path => JSON.stringify(new URL(path, import.meta.url).href)
const CORE = url('../lib/core.js')

async function inChild(source) {
  const { stdout } = await promisify(execFile)(process.execPath, ['--expose-gc', '--input-type=module', '-e', source], {
    cwd: ROOT,
  })
  return JSON.parse(stdout)
}

test('worker threads load the core one after another, and side by side', async () => {
  const work = `import(${CORE}).then(core => core.convert(require('node:worker_threads').workerData)).then(page => require('node:worker_threads').parentPort.postMessage(page.body))`
  const bodies = await inChild(`
    import { once } from 'node:events'
    import { Worker } from 'node:worker_threads'
    import { post } from ${url('support/pages.mjs')}
    const run = async () => {
      const worker = new Worker(${JSON.stringify(work)}, { eval: true, workerData: post(), execArgv: [] })
      const [[body]] = await Promise.all([once(worker, 'message'), once(worker, 'exit')])
      return body
    }
    console.log(JSON.stringify([await run(), await run(), await run(), ...(await Promise.all([run(), run()]))]))`)
  assert.deepEqual(bodies, Array(5).fill(PROSE))
})

test('a buffer may be transferred, collected or overwritten as soon as the call has returned', async () => {
  const lengths = await inChild(`
    import { convert, extract } from ${CORE}
    import { olderPost, post, PROSE } from ${url('support/pages.mjs')}
    const body = ('<p>' + PROSE + '</p>').repeat(20_000)
    const lengths = []
    for (const [read, page] of [[convert, post({ body })], [convert, olderPost(body)], [extract, body]]) {
      for (const spoil of [bytes => structuredClone(bytes.buffer, { transfer: [bytes.buffer] }), bytes => bytes.fill(255)]) {
        const bytes = new TextEncoder().encode(page)
        const reading = read(bytes)
        spoil(bytes)
        gc()
        const result = await reading
        lengths.push((result.body ?? result.text).split(PROSE).length - 1)
      }
    }
    console.log(JSON.stringify(lengths))`)
  assert.deepEqual(lengths, Array(6).fill(20_000))
})

test('every parser answers input that is very deep or very long', async () => {
  const outcomes = await inChild(`
    import { runTrials } from ${url('support/trials.mjs')}
    const outcomes = {}
    for await (const [name, outcome] of runTrials(1)) outcomes[name] = outcome
    console.log(JSON.stringify(outcomes))`)
  assert.deepEqual(outcomes, Object.fromEntries(Object.entries(TRIALS).map(([name, [expected]]) => [name, expected])))
})
