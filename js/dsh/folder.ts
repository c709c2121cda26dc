/** The output folder through `ctx.fs`, so that the session's file policy judges every write. */
import type { HostFolder, StoreReply, StoreRequest } from '../../index.js'
import { messageOf, WechatScrapeError } from '../error.js'
import { addBinaries } from './binaries.js'
import {
  codeOf,
  type Context,
  type Execution,
  type Expectation,
  type FileSystem,
  type Policy,
  type Shell,
  type Target,
} from './host.js'

/** One call's access to the folder. */
export interface Access {
  fs: FileSystem
  shell: Shell | undefined
  policy: Policy | undefined
  signal: AbortSignal
  locate(path: string): Promise<Target>
}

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
  writes: boolean,
): Promise<HostFolder> {
  const fs = ctx.get('fs')
  if (!fs)
    throw new WechatScrapeError(
      'write_failed',
      'Nothing can be saved, because this profile mounts no filesystem. Mount one, or leave save off.',
    )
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
    signal,
    locate: async path => (path ? fs.resolve(display + path, { signal }) : root),
  }
  if (writes) await requireWritable(access, displayPath)
  const failed = (error: unknown): StoreReply => ({
    error:
      error instanceof WechatScrapeError
        ? error.message
        : `${messageOf(error)}. Check the folder's permissions and free space, or choose another outputDir.`,
  })
  return { display, serve: request => serve(access, request).catch(failed) }
}

/** Asks the host itself, with a write whose condition cannot hold: a denial comes first, and nothing is written either way. */
async function requireWritable({ fs, policy, signal, locate }: Access, folder: string): Promise<void> {
  const found = await fs.stat(await locate(''), signal)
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
      signal,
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
  const { fs, policy, signal } = access
  if (request.op === 'addBinaries') return addBinaries(access, request.files).then(() => ({}))
  const target = await access.locate(request.path)
  if (request.op === 'write') {
    const { text, ifAbsent, ifVersion } = request
    const expected: Expectation | undefined = ifAbsent
      ? { kind: 'createIfAbsent' }
      : ifVersion
        ? { kind: 'replaceIfVersion', version: ifVersion }
        : undefined
    try {
      return { version: (await fs.writeText(target, text, expected, signal, policy)).version }
    } catch (error) {
      if (['FS_NOT_OBSERVED', 'FS_STALE_VERSION', 'FS_NOT_REGULAR_FILE'].includes(String(codeOf(error)))) return {}
      throw error
    }
  }
  const found = await fs.stat(target, signal)
  if (!found) return {}
  if (request.op === 'version') return { version: found.version }
  if (request.op === 'list') {
    return {
      entries: (await fs.listDir(target, signal)).map(({ name, type, version = '' }) => ({
        name,
        isFolder: type === 'directory',
        version,
      })),
    }
  }
  if (found.type !== 'file' || (found.size ?? 0) > request.maxBytes) return {}
  // Without the signal: reads are short, and many at once would set off Node's warning about its listeners.
  return { version: found.version, bytes: await fs.readBytes(target, undefined, request.maxBytes) }
}
