/** The parts of dsh that we use. They are typed here, so that nothing of dsh but `defineTool` is imported. */

export interface Target {
  displayPath: string
}

export interface Policy {
  mode: string
  workspaceRoot: string
}

export type Expectation = { kind: 'createIfAbsent' } | { kind: 'replaceIfVersion'; version: string }

export interface FileSystem {
  /** Undefined where the file system confines nothing. */
  sandboxMode?: string
  resolve(path: string, options?: { cwd?: string; signal?: AbortSignal }): Promise<Target>
  processPath(target: Target): string
  stat(target: Target, signal?: AbortSignal): Promise<{ version: string; type: string; size?: number } | undefined>
  listDir(target: Target): Promise<{ name: string; type: string; target: Target; version?: string }[]>
  readBytes(target: Target, signal: AbortSignal | undefined, maxBytes: number): Promise<Uint8Array>
  writeText(
    target: Target,
    text: string,
    expected?: Expectation,
    signal?: AbortSignal,
    policy?: Policy,
  ): Promise<{ version: string }>
  /** Only in hosts later than 0.2.1, where it may be there and yet always reject. */
  writeBytes?(
    target: Target,
    bytes: Uint8Array,
    expected?: Expectation,
    signal?: AbortSignal,
    policy?: Policy,
  ): Promise<unknown>
}

export interface ShellResult {
  exitCode: number | null
  stderr: { text: string }
}

export interface Shell {
  sandboxMode?: string
  pwshPath?: string
  resolve(request: {
    command: string
    stdin: string
    env: Record<string, string>
    workdir?: string
    signal?: AbortSignal
    sandboxPolicy?: Policy
  }): unknown
  /** Up to 0.1.5. */
  run?(spec: unknown): Promise<ShellResult>
  /** In its place from then on. */
  execute?(spec: unknown): Promise<{ result(): Promise<ShellResult> }>
}

export interface Session {
  header?: { cwd?: string }
}

export interface Execution {
  signal: AbortSignal
  agent?: { session: Session }
}

export interface LoaderEntry {
  options: { id?: string; name?: string; config?: unknown }
  disabled?: boolean
}

interface Services {
  loader: { entries(): Iterable<LoaderEntry> }
  fs: FileSystem
  shell: Shell
  sandboxPolicy: { resolve(request: { session?: Session }): Policy }
  credentials: { resolve(name: string): Promise<{ value: string } | undefined> }
}

export interface Context {
  root: object
  fiber: { entry?: LoaderEntry }
  tools: { register(tool: unknown): () => void; get(name: string, scope?: unknown): unknown }
  systemPrompt: {
    section(section: { name: string; order: number; text: (context: { scope?: unknown }) => string }): () => void
  }
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  effect(setUp: () => () => void): unknown
}

/** One call's access to the folder. It has no signal: after a cancel, what was fetched is still saved. */
export interface Access {
  fs: FileSystem
  shell: Shell | undefined
  policy: Policy | undefined
  locate(path: string): Promise<Target>
}
