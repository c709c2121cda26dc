// The tasks behind `npm run …`, in Node so that they run alike on Windows, macOS and Linux.
import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const [task, ...rest] = process.argv.slice(2)
const MAX_ADDON_BYTES = 26e6

function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options })
  if (error)
    console.error(
      `${command} could not be started (${error.message}). Node 20+ and Rust (https://rustup.rs) are needed.`,
    )
  if (status !== 0) process.exit(status ?? 1)
}

const node = (args, options) => run(process.execPath, args, options)
const npm = (args, options) => node([process.env.npm_execpath, ...args], options)
/** What a build prints goes to stderr, so that stdout holds only the product's own output. */
const toStderr = { stdio: ['inherit', 2, 2] }

function tool(name, command, args) {
  const { bin } = JSON.parse(readFileSync(join(root, 'node_modules', name, 'package.json'), 'utf8'))
  node([join(root, 'node_modules', name, bin[command] ?? bin), ...args], toStderr)
}

function install() {
  const installed = join(root, 'node_modules', '.package-lock.json')
  if (!existsSync(installed) || statSync(installed).mtimeMs < statSync(join(root, 'package-lock.json')).mtimeMs) {
    npm(['ci', '--ignore-scripts', '--include=dev', '--loglevel=error'], { cwd: root, ...toStderr })
  }
}

function compile(napiArgs = []) {
  tool('@napi-rs/cli', 'napi', ['build', '--platform', '--release', '--no-js', ...napiArgs])
  compileScripts()
}

function compileScripts() {
  rmSync(join(root, 'lib'), { recursive: true, force: true })
  tool('typescript', 'tsc', [])
  createRequire(import.meta.url)('esbuild').buildSync({
    entryPoints: { bin: join(root, 'lib', 'bin.js'), catalogue: join(root, 'lib', 'cli', 'catalogue.js') },
    outdir: join(root, 'lib'),
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    packages: 'external',
    minifyWhitespace: true,
    define: { 'import.meta.url': '__filename' },
  })
  for (const bundled of ['bin.js', 'bin.d.ts', 'mcp.js', 'mcp.d.ts', 'cli'])
    rmSync(join(root, 'lib', bundled), { recursive: true })
}

const tasks = {
  build(napiArgs) {
    install()
    compile(napiArgs)
  },

  /** Only an install from a git URL, or a first `npm install` in a clone, has anything to do here. */
  prepare() {
    if (!existsSync(join(root, 'lib'))) compile()
  },

  scripts: compileScripts,

  generate() {
    run('cargo', ['test', '--lib', 'bindings'], { env: { ...process.env, UPDATE_GENERATED: '1' } })
  },

  start(args) {
    tasks.build()
    const sample = [join(root, 'examples', 'sample.html'), '--no-save-images']
    node([join(root, 'lib', 'bin.cjs'), ...(args.length > 0 ? args : sample)], { cwd: process.env.INIT_CWD ?? root })
  },

  test() {
    tasks.build()
    run('cargo', ['test', '--locked'], { env: { PROPERTY_SCALE: '10', ...process.env } })
    const suites = readdirSync(join(root, 'tests')).filter(name => name.endsWith('.test.mjs'))
    node(['--test', ...suites.map(name => join('tests', name))])
  },

  lint() {
    install()
    for (const manifest of ['Cargo.toml', 'fuzz/Cargo.toml'])
      run('cargo', ['fmt', '--check', '--manifest-path', manifest])
    run('cargo', ['clippy', '--all-targets', '--locked', '--', '-D', 'warnings'])
    run('cargo', ['clippy', '--no-default-features', '--locked', '--', '-D', 'warnings'])
    tool('oxlint', 'oxlint', ['--deny-warnings'])
    tool('prettier', 'prettier', ['--check', '--log-level=warn', '**/*.{ts,mjs}'])
    tool('typescript', 'tsc', ['--noEmit'])
  },

  verify() {
    tasks.lint()
    tasks.test()
    tasks.package()
  },

  package() {
    run('git', ['diff', '--exit-code', '--', 'index.d.ts'])
    tool('publint', 'publint', ['--strict'])
    tool('@arethetypeswrong/cli', 'attw', ['--pack', '.', '--profile', 'esm-only'])
    for (const name of readdirSync(root).filter(file => file.endsWith('.node'))) {
      if (statSync(join(root, name)).size > MAX_ADDON_BYTES) throw new Error(`${name} is over ${MAX_ADDON_BYTES} bytes`)
    }
  },

  bench(args) {
    tasks.build()
    const bench = join(root, 'bench')
    // On Node 20, npm passes over mdream's binary, which runs there all the same.
    const binary = `@mdream/rust-${process.platform}-${process.arch}${{ linux: '-gnu', win32: '-msvc' }[process.platform] ?? ''}`
    // The peers are pinned with no lock file: `npm ci` refuses one that lacks any platform's binary.
    if (!existsSync(join(bench, 'node_modules', binary))) {
      const flags = ['--no-save', '--no-package-lock', '--ignore-scripts', '--loglevel=error']
      npm(['install', ...flags, `${binary}@1.7.2`], { cwd: bench, ...toStderr })
    }
    node([join(root, 'bench', 'run.mjs'), ...args], { cwd: process.env.INIT_CWD ?? root })
  },
}

tasks[task](rest)
