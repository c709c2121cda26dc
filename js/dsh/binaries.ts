/** Images and exported books in dsh. `ctx.fs` writes only text, so they go through the host's sandboxed shell, under the call's policy. */
import { basename, dirname, join } from 'node:path'
import type { BinaryFile } from '../../index.js'
import { codeOf, WechatScrapeError } from '../error.js'
import type { Access, Shell, Target } from './host.js'

const CONCURRENT_SHELLS = 4

// Paths travel in variables, so nothing needs quoting. A file takes its name only once it is whole.
// What a kill leaves staged is used up when a later call stores that image.
const POSIX = `mkdir -p "$IMAGE_FOLDER" && base64 --decode > "$IMAGE_STAGED" && [ $(wc -c < "$IMAGE_STAGED") -eq "$IMAGE_SIZE" ] && mv -f "$IMAGE_STAGED" "$IMAGE_FILE"
status=$?; rm -f "$IMAGE_STAGED"; exit $status`
const POWERSHELL = [
  "$ErrorActionPreference = 'Stop'",
  '$bytes = [Convert]::FromBase64String([Console]::In.ReadToEnd())',
  'if ($bytes.Length -ne [int]$env:IMAGE_SIZE) { exit 1 }',
  '[void][IO.Directory]::CreateDirectory($env:IMAGE_FOLDER)',
  '[IO.File]::WriteAllBytes($env:IMAGE_STAGED, $bytes)',
  'try { [IO.File]::Delete($env:IMAGE_FILE); [IO.File]::Move($env:IMAGE_STAGED, $env:IMAGE_FILE) } finally { [IO.File]::Delete($env:IMAGE_STAGED) }',
].join('; ')

const cannot = (cause: string): WechatScrapeError =>
  new WechatScrapeError(
    'write_failed',
    `Images and books cannot be stored, because ${cause}. The wechat-scrape command line can do it on the same folder.`,
  )

/** A shell that confines less than the file system does would be a way around the policy. */
function confinedShell({ fs, shell, policy }: Access): Shell {
  if (!shell) throw cannot('this profile has no shell and its filesystem writes only text')
  if (fs.sandboxMode !== undefined && shell.sandboxMode === undefined && policy?.mode !== 'danger-full-access') {
    throw cannot("this profile's shell is not sandboxed as its filesystem is")
  }
  return shell
}

/** False if the host cannot write bytes. */
async function directly({ fs, policy }: Access, target: Target, bytes: Buffer): Promise<boolean> {
  try {
    await fs.writeBytes?.(target, bytes, undefined, undefined, policy)
    return fs.writeBytes !== undefined
  } catch (error) {
    if (codeOf(error) === 'FS_IO_ERROR') return false
    throw error
  }
}

export async function writeBinaries(access: Access, files: BinaryFile[]): Promise<void> {
  if (!access.fs.writeBytes) confinedShell(access)
  const write = async ({ path, bytes }: BinaryFile): Promise<void> => {
    const target = await access.locate(path)
    if (await directly(access, target, bytes)) return
    const said = await throughShell(access, confinedShell(access), target, bytes)
    // The file system has the last word: a sandbox may let a write succeed in a private copy of the folder.
    if ((await access.fs.stat(target))?.size !== bytes.length)
      throw cannot(`the sandboxed shell did not write ${target.displayPath} (${said})`)
  }
  for (let start = 0; start < files.length; start += CONCURRENT_SHELLS)
    await Promise.all(files.slice(start, start + CONCURRENT_SHELLS).map(write))
}

/** Returns what the shell had to say. */
async function throughShell({ fs, policy }: Access, shell: Shell, target: Target, bytes: Buffer): Promise<string> {
  const file = fs.processPath(target)
  const env = {
    IMAGE_FOLDER: dirname(file),
    IMAGE_FILE: file,
    IMAGE_STAGED: join(dirname(file), `.${basename(file)}.tmp`),
    IMAGE_SIZE: String(bytes.length),
  }
  const command = shell.pwshPath === undefined ? POSIX : POWERSHELL
  const stdin = bytes.toString('base64')
  const spec = shell.resolve({ command, env, stdin, workdir: policy?.workspaceRoot, sandboxPolicy: policy })
  const result = shell.run ? await shell.run(spec) : await (await shell.execute?.(spec))?.result()
  if (!result) throw cannot('this release of dsh has a shell that we do not know how to run')
  const { exitCode, stderr } = result
  return stderr.text.trim().split('\n')[0]?.slice(0, 200) || `exit status ${exitCode}`
}
