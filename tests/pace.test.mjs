// The pace and the cool-downs hold across a user's processes.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { cli, start, statuses, UNPACED_FLAGS } from './support/doors.mjs'
import { midOf, post, range, shortLink, VERIFICATION } from './support/pages.mjs'
import { scratch, until } from './support/scratch.mjs'
import { standIn, useStandIn } from './support/stand-in.mjs'

const site = await useStandIn()
const homeAt = HOME => ({ HOME, USERPROFILE: HOME })
const paced = ms => [...UNPACED_FLAGS, '--min-interval-ms', String(ms), '--json']

test('commands keep the pace, run one after another or side by side', async () => {
  site.serve(({ url }) => post({ mid: midOf(url) }))
  const [env, begun] = [homeAt(scratch()), performance.now()]
  for (const mid of range(3)) await cli([shortLink(mid), ...paced(500)], { env })
  await Promise.all(range(3, 4).map(mid => cli([shortLink(mid), ...paced(500)], { env })))
  assert.deepEqual(
    site.requests.map(({ at }, index) => at - begun >= index * 500),
    Array(6).fill(true),
  )
})

test("one process's refusal holds back another, which says so and asks nothing, unless it has another way out", async () => {
  site.serve(() => VERIFICATION)
  const env = homeAt(scratch())
  await cli([shortLink(1), ...paced(0), '--block-cooldown-ms', '3600000'], { env })
  const { pending, waitSeconds, advice } = JSON.parse(
    (await cli([shortLink(2), ...paced(0), '--max-call-ms', '600000'], { env })).stdout,
  )
  assert.deepEqual([pending, waitSeconds > 3000, /cool-down/.test(advice), site.requests.length], [1, true, true, 1])
  const other = await standIn()
  other.serve(() => post())
  assert.equal((await cli([shortLink(2), ...paced(0)], { env: { ...env, ...other.env } })).status, 0)
})

test('a process that is killed while it waits, or a home that cannot be written, blocks no call', async () => {
  site.serve(({ url }) => post({ mid: midOf(url) }))
  const env = homeAt(scratch())
  const { child, done } = start([shortLink(1), shortLink(2), ...paced(3_600_000)], { env })
  await until(() => site.requests.length === 1)
  child.kill('SIGKILL')
  await done
  const file = join(scratch(), 'not a folder')
  writeFileSync(file, '')
  for (const home of [env, homeAt(file)])
    assert.deepEqual(
      statuses(JSON.parse((await cli([shortLink(3), shortLink(4), ...paced(10)], { env: home })).stdout)),
      ['saved', 'saved'],
    )
})
