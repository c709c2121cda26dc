// npm run bench -- [part…] [folder of saved pages]. Each part runs in a process of its own.
import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

const PARTS = [
  'convert',
  'extract',
  'memory',
  'batch',
  'archive',
  'library',
  'saved',
  'export',
  'start',
  'doors',
  'agents',
  'limits',
  'growth',
  'soak',
]
const args = process.argv.slice(2)
const folders = args.filter(arg => !PARTS.includes(arg))
const named = args.filter(arg => PARTS.includes(arg))

for (const part of named.length > 0 ? named : folders.length > 0 ? ['convert'] : PARTS) {
  console.log(`\n# ${part}`)
  const { status } = spawnSync(
    process.execPath,
    ['--expose-gc', fileURLToPath(new URL(`${part}.mjs`, import.meta.url)), ...folders],
    { stdio: 'inherit' },
  )
  if (status !== 0) process.exitCode = 1
}
