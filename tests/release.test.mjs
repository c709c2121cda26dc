import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { ROOT } from './support/doors.mjs'
import { scratch } from './support/scratch.mjs'

test('the release refuses a binary that needs a newer glibc or the Visual C++ runtime', () => {
  const file = join(scratch(), 'a.node')
  for (const [imports, status] of [
    ['GLIBC_2.2.5 GLIBC_2.28 KERNEL32.dll api-ms-win-core-synch-l1-2-0.dll', 0],
    ['GLIBC_2.17 GLIBC_2.29', 1],
    ['VCRUNTIME140_1.dll', 1],
    ['api-ms-win-crt-heap-l1-1-0.dll', 1],
  ]) {
    writeFileSync(file, ` ${imports} `.replaceAll(' ', '\0'))
    assert.equal(spawnSync(process.execPath, [join(ROOT, 'scripts/check-binary.mjs'), file]).status, status, imports)
  }
})
