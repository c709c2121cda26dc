#!/usr/bin/env bash
# Installs a dsh that boots, with the Node and pnpm that it needs, into the given folder. Prints what to put before PATH.
set -euo pipefail
mkdir -p "$1/runtime" "$1/dsh"
folder=$(cd "$1" && pwd)
tools="$folder/runtime/node_modules/.bin"

echo '{ "allowScripts": { "node": true } }' >"$folder/runtime/package.json"
npm install --prefix "$folder/runtime" --loglevel=error node@24.24.0 pnpm@11.29.2 >&2

# This release does not boot on the newer Cordis packages that its ranges admit, and finds its plugins only when they are hoisted.
{
  printf 'nodeLinker: hoisted\noverrides:\n'
  for pin in cordis:4.0.1 cosmokit:1.8.2 schemastery:3.18.1 cordis-plugin-{group:1.0.1,hmr:1.0.16,include:1.0.6,loader:1.0.2,timer:1.1.3}; do
    echo "  '@deepseek-ai/${pin%:*}': ${pin#*:}"
  done
} >"$folder/dsh/pnpm-workspace.yaml"
echo '{ "dependencies": { "@deepseek-ai/dsh": "0.1.0-rc.8" } }' >"$folder/dsh/package.json"
PATH="$tools:$PATH" pnpm install --dir "$folder/dsh" --ignore-scripts --no-frozen-lockfile --loglevel=error >&2

echo "$folder/dsh/node_modules/.bin:$tools"
