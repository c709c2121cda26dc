/** Images in dsh. `ctx.fs` writes only text, so they go through the host's sandboxed shell, under the call's policy. */
import { randomUUID } from 'node:crypto'
import { dirname, join } from 'node:path'
import type { BinaryFile } from '../../index.js'
import { WechatScrapeError } from '../error.js'
import type { Access } from './folder.js'
import type { Shell, Target } from './host.js'

const CONCURRENT_SHELLS = 4

// Paths travel in variables, so nothing needs quoting. A file takes its name only once it is whole.
const POSIX = `mkdir -p "$IMAGE_FOLDER" && base64 --decode > "$IMAGE_STAGED" && [ $(wc -c < "$IMAGE_STAGED") -eq "$IMAGE_SIZE" ] && mv -f "$IMAGE_STAGED" "$IMAGE_FILE"
status=$?; rm -f "$IMAGE_STAGED"; exit $status`
const POWERSHELL = [
  "$ErrorActionPreference = 'Stop'",
  '$bytes = [Convert]::FromBase64String([Console]::In.ReadToEnd())',
  'if ($bytes.Length -ne [int]$env:IMAGE_SIZE) { exit 1 }',
  '[void][IO.Directory]::CreateDirectory($env:IMAGE_FOLDER)',
  '[IO.File]::WriteAllBytes($env:IMAGE_STAGED, $bytes)',
  'try { [IO.File]::Move($env:IMAGE_STAGED, $env:IMAGE_FILE) } finally { [IO.File]::Delete($env:IMAGE_STAGED) }',
].join('; ')

const cannot = (cause: string): WechatScrapeError =>
  new WechatScrapeError(
    'write_failed',
    `Images cannot be stored, because ${cause}. The wechat-scrape command line can add them to the same folder.`,
  )

/** A shell that confines less than the file system does would be a way around the policy. */
function confinedShell({ fs, shell, policy }: Access): Shell {
  if (!shell) throw cannot('this profile has no shell and its filesystem writes only text')
  if (fs.sandboxMode !== undefined && shell.sandboxMode === undefined && policy?.mode !== 'danger-full-access') {
    throw cannot("this profile's shell is not sandboxed as its filesystem is")
  }
  return shell
}

export async function addBinaries(access: Access, files: BinaryFile[]): Promise<void> {
  const { fs, signal, policy } = access
  const shell = fs.writeBytes ? undefined : confinedShell(access)
  const add = async ({ path, bytes }: BinaryFile): Promise<void> => {
    const target = await access.locate(path)
    if (await fs.stat(target, signal)) return
    const said = shell
      ? await throughShell(access, shell, target, bytes)
      : await fs.writeBytes?.(target, bytes, undefined, signal, policy)
    // The file system has the last word: a sandbox may let a write succeed in a private copy of the folder.
    if ((await fs.stat(target, signal))?.size !== bytes.length)
      throw cannot(`the sandboxed shell did not write ${target.displayPath} (${String(said)})`)
  }
  for (let start = 0; start < files.length; start += CONCURRENT_SHELLS)
    await Promise.all(files.slice(start, start + CONCURRENT_SHELLS).map(add))
}

/** Returns what the shell had to say. */
async function throughShell(
  { fs, policy, signal }: Access,
  shell: Shell,
  target: Target,
  bytes: Buffer,
): Promise<string> {
  const file = fs.processPath(target)
  const env = {
    IMAGE_FOLDER: dirname(file),
    IMAGE_FILE: file,
    IMAGE_STAGED: join(dirname(file), `.${randomUUID()}.tmp`),
    IMAGE_SIZE: String(bytes.length),
  }
  const command = shell.pwshPath === undefined ? POSIX : POWERSHELL
  const { exitCode, stderr } = await shell.run(
    shell.resolve({
      command,
      env,
      stdin: bytes.toString('base64'),
      workdir: policy?.workspaceRoot,
      signal,
      sandboxPolicy: policy,
    }),
  )
  return stderr.text.trim().split('\n')[0]?.slice(0, 200) || `exit status ${exitCode}`
}
