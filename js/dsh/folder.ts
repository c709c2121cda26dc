/** The output folder through `ctx.fs`, so that the session's file policy judges every write. */
import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import type { HostFolder, StoreReply, StoreRequest } from '../../index.js'
import { codeOf, messageOf, WechatScrapeError } from '../error.js'
import { writeBinaries } from './binaries.js'
import type { Access, Context, Execution, Expectation, FileSystem, Target } from './host.js'

/** Without a policy, a confining file system would fence every session into the server's own launch folder. */
export function requirePolicy(ctx: Context): void {
  if (ctx.get('fs')?.sandboxMode !== undefined && !ctx.get('sandboxPolicy')) {
    throw new Error(
      'dsh-ab-wechat-scrape: the mounted filesystem confines writes, but ctx.sandboxPolicy is missing. Mount @deepseek-ai/dsh-sandbox-policy.',
    )
  }
}

export async function openFolder(
  ctx: Context,
  { agent, signal }: Execution,
  outputDir: string,
): Promise<HostFolder | undefined> {
  const fs = ctx.get('fs')
  if (!fs) return undefined
  requirePolicy(ctx)
  const policy = ctx.get('sandboxPolicy')?.resolve(agent ? { session: agent.session } : {})
  const root = await fs.resolve(outputDir, {
    cwd: policy?.workspaceRoot ?? agent?.session.header?.cwd,
    signal,
  })
  const { displayPath } = root
  const separator = /^([a-z]:\\|\\\\)/i.test(displayPath) ? '\\' : '/'
  const display = displayPath.endsWith(separator) ? displayPath : displayPath + separator
  const access: Access = {
    fs,
    shell: ctx.get('shell'),
    policy,
    locate: async path => (path ? fs.resolve(display + path) : root),
  }
  const failed = (error: unknown): StoreReply => ({
    error:
      error instanceof WechatScrapeError
        ? error.message
        : `${messageOf(error)}. Check the folder's permissions and free space, or choose another outputDir.`,
  })
  return { display, serve: request => serve(access, request).catch(failed) }
}

/** Asks the host itself, with a write whose condition cannot hold: a denial comes first, and nothing is written either way. */
async function requireWritable({ fs, policy, locate }: Access): Promise<void> {
  const root = await locate('')
  const [found, folder] = [await fs.stat(root), root.displayPath]
  if (found && found.type !== 'directory')
    throw new WechatScrapeError(
      'write_failed',
      `outputDir cannot be used: ${folder} is a file, not a folder. Choose another outputDir.`,
    )
  if (fs.sandboxMode === undefined) return
  try {
    await fs.writeText(
      await locate('.wechat-scrape/probe'),
      '',
      { kind: 'replaceIfVersion', version: 'none' },
      undefined,
      policy,
    )
  } catch (error) {
    if (codeOf(error) !== 'FS_SANDBOX_DENIED') return
    const remedy =
      policy?.mode === 'read-only'
        ? 'Switch the session to workspace-write'
        : 'Set outputDir to a folder inside that workspace'
    throw new WechatScrapeError(
      'write_failed',
      `Nothing was fetched: file access to ${folder} is denied under ${policy?.mode} mode, whose workspace root is ${policy?.workspaceRoot}. ${remedy}.`,
    )
  }
}

async function serve(access: Access, request: StoreRequest): Promise<StoreReply> {
  const { fs, policy } = access
  if (request.op === 'checkWritable') return requireWritable(access).then(() => ({}))
  if (request.op === 'writeBinaries') return writeBinaries(access, request.files).then(() => ({}))
  const target = await access.locate(request.path)
  if (request.op === 'write') {
    const { text, ifAbsent, ifVersion } = request
    const expected: Expectation | undefined = ifAbsent
      ? { kind: 'createIfAbsent' }
      : ifVersion
        ? { kind: 'replaceIfVersion', version: ifVersion }
        : undefined
    try {
      return { version: (await fs.writeText(target, text, expected, undefined, policy)).version }
    } catch (error) {
      if (['FS_NOT_OBSERVED', 'FS_STALE_VERSION', 'FS_NOT_REGULAR_FILE'].includes(String(codeOf(error)))) return {}
      throw error
    }
  }
  const found = await fs.stat(target)
  if (!found) return {}
  if (request.op === 'stat') return { version: found.version, size: found.size }
  if (request.op === 'list') return found.type === 'directory' ? list(fs, target) : {}
  if (found.type !== 'file' || (found.size ?? 0) > request.maxBytes) return {}
  const [bytes, isPinned] = await Promise.all([fs.readBytes(target, undefined, request.maxBytes), pinned(target)])
  return { version: found.version, bytes, isPinned }
}

async function list(fs: FileSystem, folder: Target): Promise<StoreReply> {
  const realPath = fs.processPath(folder)
  const entries = (await fs.listDir(folder)).map(({ name, type, target, version = '' }) => {
    const leadsTo = fs.processPath(target)
    return {
      name,
      isFolder: type === 'directory',
      version,
      target: leadsTo === join(realPath, name) ? undefined : leadsTo,
    }
  })
  return { realPath, entries }
}

/** The host tells neither a file's mode nor its links, and would replace it regardless. A remote file is not found here. */
async function pinned({ displayPath }: Target): Promise<boolean> {
  const found = await lstat(displayPath).catch(() => undefined)
  return found !== undefined && (found.isSymbolicLink() || found.nlink > 1 || (found.mode & 0o222) === 0)
}
