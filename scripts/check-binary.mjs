// node scripts/check-binary.mjs FILE.node…: fails if a binary needs more of its system than Node itself does.
import { readFileSync } from 'node:fs'

const NEWEST_GLIBC_MINOR = 28

/** Both formats name what they import in plain text. */
function excessiveNeeds(binary) {
  const names = binary.match(/(GLIBC_2\.\d+|(vcruntime|msvcp)\d+\w*\.dll|api-ms-win-crt-[\w-]+\.dll)/gi) ?? []
  const isExcessive = name => !name.startsWith('GLIBC') || Number(name.split('.')[1]) > NEWEST_GLIBC_MINOR
  return [...new Set(names)].filter(isExcessive)
}

for (const file of process.argv.slice(2)) {
  const needs = excessiveNeeds(readFileSync(file, 'latin1'))
  if (needs.length === 0) continue
  console.error(
    `${file} needs ${needs.join(', ')}. Build against glibc 2.${NEWEST_GLIBC_MINOR}, or with the static C runtime.`,
  )
  process.exitCode = 1
}
