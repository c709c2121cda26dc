#!/usr/bin/env bash
# Installs one release of dsh, with the Node and pnpm that it needs, under the given folder. Prints what to put before PATH.
# A release is named as its source names it: 0.1.0-rc.8 on npm, and later ones such as 0.2.1rc2 on PyPI.
set -euo pipefail
release=$2
mkdir -p "$1/runtime" "$1/$release/bin"
folder=$(cd "$1" && pwd)
tools="$folder/runtime/node_modules/.bin"
home="$folder/$release"

echo '{ "allowScripts": { "node": true } }' >"$folder/runtime/package.json"
npm install --prefix "$folder/runtime" --loglevel=error node@24.24.0 pnpm@11.29.2 >&2

if [[ $release == *-* ]]; then
  # This release does not boot on the newer Cordis packages that its ranges admit, and finds its plugins only when they are hoisted.
  {
    printf 'nodeLinker: hoisted\noverrides:\n'
    for pin in cordis:4.0.1 cosmokit:1.8.2 schemastery:3.18.1 cordis-plugin-{group:1.0.1,hmr:1.0.16,include:1.0.6,loader:1.0.2,timer:1.1.3}; do
      echo "  '@deepseek-ai/${pin%:*}': ${pin#*:}"
    done
  } >"$home/pnpm-workspace.yaml"
  echo "{ \"dependencies\": { \"@deepseek-ai/dsh\": \"$release\" } }" >"$home/package.json"
  PATH="$tools:$PATH" pnpm install --dir "$home" --ignore-scripts --no-frozen-lockfile --loglevel=error >&2
  echo "$home/node_modules/.bin:$tools"
else
  # DeepSeek's wheel holds the whole command line as one program, which looks for its files beside itself.
  PIP_ROOT_USER_ACTION=ignore python3 -m pip install -q --no-deps --upgrade --target "$home/wheel" "deepseek-harness-runtime-bin==$release" >&2
  program=$(find "$home/wheel" -type f -name 'deepseek-harness-sdk-runtime-*' ! -name '*-rg' ! -name '*-helper')
  printf '#!/bin/sh\nexec "%s" "$@"\n' "$program" >"$home/bin/dsh"
  chmod +x "$home/bin/dsh"
  echo "$home/bin:$tools"
fi
